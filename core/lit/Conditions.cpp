#include "core/lit/Conditions.h"

#include <QRegularExpression>

namespace irscope::lit {
namespace {

constexpr int kMaxNesting = 100;

class Evaluator {
public:
    Evaluator(const QString& expression, const QStringList& features) : features_(features) {
        static const QRegularExpression token(R"(&&|\|\||(?:[-+=._\w]|\{\{.+?\}\})+|\S)");
        for (const QRegularExpressionMatch& match : token.globalMatch(expression))
            tokens_ << match.captured();
    }

    std::optional<bool> evaluate() {
        const bool value = either(0);
        return isValid_ && tokens_.empty() ? std::optional(value) : std::nullopt;
    }

private:
    bool accept(const char* token) {
        const bool isNext = !tokens_.empty() && tokens_.front() == token;
        if (isNext)
            tokens_.removeFirst();
        return isNext;
    }

    bool either(int depth) {
        bool value = both(depth);
        while (accept("||"))
            value |= both(depth);
        return value;
    }

    bool both(int depth) {
        bool value = single(depth);
        while (accept("&&"))
            value &= single(depth);
        return value;
    }

    bool single(int depth) {
        isValid_ &= depth < kMaxNesting && !tokens_.empty();
        if (!isValid_)
            return false;
        if (accept("!"))
            return !single(depth + 1);
        if (!accept("("))
            return has(tokens_.takeFirst());
        const bool value = either(depth + 1);
        isValid_ &= accept(")");
        return value;
    }

    bool has(const QString& name) {
        static const QRegularExpression plausible(R"(\A[-+=._\w{])");
        static const QRegularExpression braces(R"(\{\{|\}\})");
        isValid_ &= name.contains(plausible);
        QString pattern;
        bool isLiteral = true;
        for (const QString& piece : name.split(braces))
            pattern += std::exchange(isLiteral, !isLiteral) ? QRegularExpression::escape(piece)
                                                            : "(?:" + piece + ')';
        const QRegularExpression whole(QRegularExpression::anchoredPattern(pattern));
        isValid_ &= whole.isValid();
        return name == "true" || (isValid_ && features_.indexOf(whole) >= 0);
    }

    const QStringList& features_;
    QStringList tokens_;
    bool isValid_ = true;
};

} // namespace

QStringList featuresOf(int llvm) {
    QStringList features{"regkeys",
                         "debug",
                         "system-linux",
                         "shell",
                         "default_triple",
                         "object-emission",
                         "amdgpu-registered-target",
                         "nvptx-registered-target"};
    if (!qEnvironmentVariableIsEmpty(kPtxasVariable))
        features << "ptxas";
    for (const char* processor : {"x86", "aarch64", "arm", "riscv"})
        features << processor + QString("-registered-target");
    if (llvm >= 20)
        features << "spirv-registered-target";
    for (int version = 12; version <= llvm; ++version)
        features << QString("llvm-%1-plus").arg(version) << QString("llvm_%1_or_greater").arg(version);
    return features;
}

Result<bool> evaluate(const QString& expression, const QStringList& features) {
    if (const std::optional<bool> value = Evaluator(expression, features).evaluate())
        return *value;
    return fail("'" + expression.trimmed() + "' is no condition",
                "Write features with &&, ||, ! and parentheses.");
}

} // namespace irscope::lit
