#include "core/assembly/Symbols.h"

#include "core/engines/Registry.h"
#include "core/support/Text.h"

#include <QRegularExpression>

namespace irscope {

QHash<QString, qlonglong> resolveSymbolicFigures(std::string_view listing, const Job& job,
                                                 const std::stop_token& stop) {
    static const QRegularExpression figure(
        R"(\A; (?:(?:Total)?Num[SVA]gprs|ScratchSize|Occupancy): (?!\d+\z)([^\r]+)\z)");
    std::string source;
    QStringList expressions;
    for (const std::string_view line : splitLines(listing)) {
        if (line.starts_with("\t.set ") && !contains(line, "\r"))
            source.append(line).push_back('\n');
        else if (line.starts_with("; "))
            expressions << figure.match(toQString(line)).captured(1);
    }
    expressions.removeAll(QString());
    expressions.removeDuplicates();
    const Result<QString> assembler = compilerOf(job).findTool("llvm-mc");
    if (expressions.empty() || !assembler)
        return {};

    // The assembler echoes each of these, with a number in place of an expression that it can work out.
    for (const QString& expression : expressions)
        source += ".quad " + toBytes(expression) + '\n';
    const Result<Captured> run =
        captureProgram({.program = *assembler,
                        .arguments = {"-triple=" + job.plan.triple, "-mcpu=" + job.plan.target.processor()},
                        .inputBytes = source,
                        .limits = limitsOf(job.options, stop)});
    const QStringList answers = toQString(run.value_or(Captured()).output).split("\t.quad\t").mid(1);
    QHash<QString, qlonglong> values;
    for (qsizetype index = 0; answers.size() == expressions.size() && index < answers.size(); ++index) {
        bool isNumber = false;
        if (const qlonglong value = answers[index].section(u'\n', 0, 0).toLongLong(&isNumber); isNumber)
            values[expressions[index]] = value;
    }
    return values;
}

} // namespace irscope
