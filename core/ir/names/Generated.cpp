#include "core/ir/names/Generated.h"

#include "core/protocol/Twins.h"

#include <QRegularExpression>

namespace irscope {
namespace {

constexpr QLatin1StringView kTwinPrefix(protocol::kTwinPrefix.data(), protocol::kTwinPrefix.size());

/// OpenCL's built-ins are overloaded, and so they are mangled, unlike the user's functions.
bool isOpenClBuiltIn(const QString& identifier) {
    static const QRegularExpression builtIn(QRegularExpression::anchoredPattern(
        R"((get|convert|native|half|fast|atom|atomic|async_work_group|(intel_)?sub_group|work_group)_\w+)"
        R"(|(read|write)_image\w+|v(load|store)\w*|(read_|write_)?mem_fence|barrier|prefetch|shuffle2?)"
        R"(|a?(sin|cos|tan)(h|pi)?|atan2(pi)?|sincos|cbrt|ceil|copysign|erfc?|exp(2|10|m1)?|fabs|fdim|floor)"
        R"(|fma|fmax|fmin|fmod|fract|frexp|hypot|ilogb|ldexp|[lt]gamma(_r)?|log(2|10|1p|b)?|mad(24|_hi|_sat)?)"
        R"(|(max|min)(mag)?|modf|nan|nextafter|pow[nr]?|remainder|remquo|rint|rootn|round|r?sqrt|trunc)"
        R"(|abs(_diff)?|(add|sub)_sat|r?hadd|clamp|c[lt]z|mul(24|_hi)|rotate|upsample|popcount|degrees|mix)"
        R"(|radians|(smooth)?step|sign(bit)?|cross|dot|distance|length|normalize|any|all|(bit)?select)"
        R"(|is((not)?equal|(greater|less)(equal)?|lessgreater|finite|inf|nan|normal|(un)?ordered))"));
    return builtIn.match(identifier).hasMatch();
}

} // namespace

QString kernelOfTwin(const QString& symbol) {
    return symbol.startsWith(kTwinPrefix) ? symbol.sliced(kTwinPrefix.size()) : QString();
}

bool isLibraryName(const QString& symbol) {
    if (!symbol.startsWith("_Z"))
        return (symbol.startsWith("__") && kernelOfTwin(symbol).isEmpty()) || symbol.startsWith("llvm.");
    // The first name in the symbol, which is the outermost scope if `N` comes before it.
    static const QRegularExpression start(R"(^_Z(N[KVRO]*)?L?(?:(S[tabsiod])|(\d{1,4})))");
    const QRegularExpressionMatch match = start.match(symbol);
    if (!match.hasMatch() || match.hasCaptured(2))
        return match.hasMatch();
    const QString name = symbol.mid(match.capturedEnd(), match.captured(3).toInt());
    return name.startsWith("__") || (!match.hasCaptured(1) && isOpenClBuiltIn(name));
}

} // namespace irscope
