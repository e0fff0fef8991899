#include "core/engines/mesa/SpirvOpt.h"

#include "core/support/Text.h"

#include <QRegularExpression>
#include <QStandardPaths>

namespace irscope::mesa {
namespace {

Result<Captured> runSpirvOpt(const QString& pass, const std::string& spirv, const Limits& limits) {
    const QString program = QStandardPaths::findExecutable("spirv-opt");
    if (program.isEmpty())
        return fail("spirv-opt is not installed", "Install the package spirv-tools.");
    static const QRegularExpression name(R"(\A(Os?|[a-z][a-z0-9-]+(=[\w:.]+)?)\z)");
    if (!pass.contains(name))
        return fail("spirv-opt has no pass '" + pass + u'\'',
                    "Name its passes with commas between them, or give -O.");
    const QStringList arguments{
        "--print-all", "--skip-validation", "-", "-o", "-", (pass.startsWith(u'O') ? "-" : "--") + pass};
    return captureProgram(
        {.program = program, .arguments = arguments, .inputBytes = spirv, .limits = limits});
}

} // namespace

Result<QStringList> expandSpirvPasses(const QString& given, const std::string& spirv, const Limits& limits) {
    QStringList passes;
    for (QString word : given.split(QRegularExpression(R"([,\s]+)"), Qt::SkipEmptyParts)) {
        word.remove(QRegularExpression(R"(\A-+)"));
        // What a word stands for shows when it is run. A pass that fails here will do so in its step too.
        const Captured run = TRY(runSpirvOpt(word, spirv, limits));
        QStringList own;
        for (const std::string_view line : splitLines(run.errors))
            if (line.starts_with("; IR before pass "))
                own << toQString(textAfter(line, " pass "));
        if (own.empty())
            return fail("spirv-opt has no pass '" + word + u'\'', "`spirv-opt --help` lists its passes.");
        passes << (word.startsWith(u'O') ? own : QStringList{word});
    }
    return passes;
}

Result<Optimized> optimizeSpirv(const QString& pass, const std::string& spirv, const Limits& limits) {
    const Captured run = TRY(runSpirvOpt(pass, spirv, limits));
    if (!run.exit.succeeded())
        return Optimized{.exit = run.exit,
                         .messages = toBytes(toQString(run.errors).split(u'\n').filter("error").join(u'\n')),
                         .spirv = spirv};
    return Optimized{.module = std::string(textAfter(run.errors, "; IR after last pass")),
                     .spirv = run.output};
}

} // namespace irscope::mesa
