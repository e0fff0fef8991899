#include "core/lit/Report.h"

#include "core/support/Text.h"

#include <QJsonArray>

namespace irscope::lit {
namespace {

QString describe(const Check& check, const std::vector<std::string_view>& output) {
    QString text = QString("    %1 %2")
                       .arg(toString(check.state), -11)
                       .arg(check.line > 0 ? QString::number(check.line) + ": " + check.text : check.text);
    if (check.state != Check::State::Failed)
        return text;
    text += "\n      " + check.message;
    if (check.outputLine > 0 && std::cmp_less_equal(check.outputLine, output.size()))
        text += QString("\n      output line %1: %2")
                    .arg(check.outputLine)
                    .arg(toQString(trimmed(output[check.outputLine - 1])));
    return text;
}

QJsonObject toJson(const Check& check) {
    QJsonObject json{{"line", check.line}, {"text", check.text}, {"state", toString(check.state)}};
    if (check.outputLine > 0)
        json["outputLine"] = check.outputLine;
    if (!check.message.isEmpty())
        json["message"] = check.message;
    return json;
}

} // namespace

QString summarize(const std::vector<Checking>& checkings) {
    qsizetype all = 0;
    qsizetype passed = 0;
    qsizetype failed = 0;
    for (const Checking& checking : checkings) {
        all += std::ssize(checking.checks);
        passed += std::ranges::count(checking.checks, Check::State::Passed, &Check::state);
        failed += std::ranges::count(checking.checks, Check::State::Failed, &Check::state);
    }
    return QString("%1 of %2 checks passed").arg(passed).arg(all) +
           (failed > 0 ? QString(", %1 failed").arg(failed) : QString());
}

QString describe(const Test& test, const TestResult& result, bool everyCheck) {
    const bool leadsWithReason = result.lines.empty() || result.verdict == Verdict::UnexpectedlyPassed ||
                                 result.verdict == Verdict::Unsupported;
    QStringList text{toString(result.verdict) + ": " + test.input.path +
                     (leadsWithReason ? ": " + result.reason : "")};
    for (std::size_t index = 0; index < result.lines.size(); ++index) {
        const LineResult& line = result.lines[index];
        QStringList facts{line.tools.isEmpty() ? QString() : "with " + line.tools, line.reason,
                          line.checkings.empty() ? QString() : summarize(line.checkings)};
        facts.removeAll(QString());
        text << QString("  RUN at line %1 %2").arg(test.lines[index].line).arg(toString(line.state)) +
                    (facts.empty() ? "" : ": " + facts.join("; "));
        for (const Checking& checking : line.checkings) {
            const std::vector<std::string_view> output = splitLines(checking.output);
            for (const Check& check : checking.checks)
                if (everyCheck || check.state == Check::State::Failed)
                    text << describe(check, output);
        }
        if (line.state == LineResult::State::Failed && !line.reason.startsWith(kFileCheck) &&
            !line.messages.empty())
            text << "    " + toQString(line.messages).trimmed().replace(u'\n', "\n    ");
    }
    return text.join(u'\n');
}

QJsonObject toJson(const Test& test, const TestResult& result) {
    QJsonArray lines;
    for (std::size_t index = 0; index < result.lines.size(); ++index) {
        const LineResult& line = result.lines[index];
        QJsonArray checks;
        for (const Checking& checking : line.checkings)
            for (const Check& check : checking.checks)
                checks.append(toJson(check));
        lines.append(QJsonObject{{"line", test.lines[index].line},
                                 {"command", test.lines[index].written},
                                 {"state", toString(line.state)},
                                 {"reason", line.reason},
                                 {"tools", line.tools},
                                 {"checks", checks}});
    }
    return {{"file", test.input.path},
            {"verdict", toString(result.verdict)},
            {"reason", result.reason},
            {"llvm", test.llvm},
            {"runs", lines}};
}

} // namespace irscope::lit
