#include "core/lit/Checks.h"

#include "core/support/Text.h"

#include <QRegularExpression>

#include <map>

namespace irscope::lit {
namespace {

using Checks = std::map<int, Check>;

/// FileCheck speaks only of the directives that it reaches, so the others are found here.
Checks findDirectives(std::string_view test, const QStringList& arguments) {
    QStringList prefixes = (valuesOf(arguments, "check-prefix") + valuesOf(arguments, "check-prefixes"))
                               .join(u',')
                               .split(u',', Qt::SkipEmptyParts);
    if (prefixes.empty())
        prefixes << "CHECK";
    for (QString& prefix : prefixes)
        prefix = QRegularExpression::escape(prefix);
    const QRegularExpression directive(
        R"((?<![\w-])(?:(?:COM|RUN):|()" + prefixes.join(u'|') +
        R"()(?:-(?:NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-\d+))?(?:\{LITERAL\})?:).*)");
    Checks checks;
    int number = 0;
    for (const std::string_view line : splitLines(test))
        if (const QRegularExpressionMatch match = (++number, directive.match(toQString(line)));
            match.hasCaptured(1))
            checks[number] = {.line = number, .text = match.captured().trimmed()};
    return checks;
}

/// In the dump, each line of the output is followed by marks such as `next:12'0   ^~~~`.
void readDump(const QStringList& dump, Checks& checks) {
    static const QRegularExpression outputLine(R"(\A *(\d+): )");
    static const QRegularExpression mark(R"(\A([a-z]+):(\d+)(?:'\d+)? *([X^!?])~* *(.*))");
    int current = 0;
    for (const QString& line : dump) {
        if (const QRegularExpressionMatch match = outputLine.match(line); match.hasMatch()) {
            current = match.captured(1).toInt();
            continue;
        }
        const QRegularExpressionMatch match = mark.match(line);
        const auto found = checks.find(match.captured(2).toInt());
        if (found == checks.end() || match.captured(4).startsWith("discard"))
            continue;
        Check& check = found->second;
        const bool isError = match.captured(4).startsWith("error") || match.captured(3) == "?";
        // A label is matched twice, and what excludes text has no line of its own.
        if (isError || (check.state == Check::State::NotReached && match.captured(1) != "not"))
            check.outputLine = current;
        if (check.state != Check::State::Failed)
            check.state = isError ? Check::State::Failed : Check::State::Passed;
    }
}

} // namespace

QString toString(Check::State state) {
    return state == Check::State::Passed   ? "passed"
           : state == Check::State::Failed ? "failed"
                                           : "not reached";
}

QStringList annotationOptions() {
    return {"-vv", "--dump-input=always", "--dump-input-filter=all", "--color=false"};
}

QStringList valuesOf(const QStringList& arguments, const QString& option) {
    QStringList values;
    for (qsizetype index = 0; index < arguments.size(); ++index) {
        const QString name = arguments[index].section(u'=', 0, 0);
        if (name == u'-' + option || name == "--" + option)
            values << (name != arguments[index] ? arguments[index].section(u'=', 1)
                                                : arguments.value(index + 1));
    }
    return values;
}

std::vector<Check> readChecks(std::string_view test, const QString& fileName, const QStringList& arguments,
                              const QString& report) {
    Checks checks = arguments.contains(fileName) ? findDirectives(test, arguments) : Checks();
    const QStringList lines = report.split(u'\n');
    const qsizetype dumpStart = lines.contains("<<<<<<") ? lines.indexOf("<<<<<<") : lines.size();
    readDump(lines.mid(dumpStart), checks);

    std::vector<Check> others;
    static const QRegularExpression message(R"(\A(?:(.+):(\d+):\d+: |FileCheck )?(error|note): (.*))");
    for (qsizetype index = 0; index < dumpStart; ++index) {
        const QRegularExpressionMatch match = message.match(lines[index]);
        const int line = match.captured(2).toInt();
        if (match.captured(3) == "error" && match.captured(1) == fileName && checks.contains(line)) {
            checks[line].state = Check::State::Failed;
            checks[line].message = match.captured(4);
        } else if (match.captured(3) == "error") {
            others.push_back({.line = match.captured(1) == fileName ? line : 0,
                              .text = match.hasCaptured(1) ? lines.value(index + 1).trimmed() : QString(),
                              .state = Check::State::Failed,
                              .message = match.captured(4)});
        } else if (match.captured(4) == "found here" && !others.empty() && others.back().outputLine == 0) {
            others.back().outputLine = line;
        }
    }
    std::vector<Check> all;
    for (auto& [line, check] : checks)
        all.push_back(std::move(check));
    all.insert(all.end(), others.begin(), others.end());
    return all;
}

} // namespace irscope::lit
