#include "core/lit/Script.h"

#include "core/lit/Conditions.h"
#include "core/support/LlvmTools.h"
#include "core/support/Text.h"

#include "core/support/Toolkits.h"

#include <QRegularExpression>
#include <QStandardPaths>

namespace irscope::lit {
namespace {

constexpr qsizetype kMaxCommandLength = 1 << 16;

struct Directive {
    int line;
    QString keyword;
    QString value;
};

/// `%(line)`, `%(line+1)` and `%(line-1)`.
QString withLineNumbers(QString value, int line) {
    static const QRegularExpression number(R"(%\(line *(?:([+-]) *(\d{1,9}))?\))");
    for (QRegularExpressionMatch match;
         value.size() < kMaxCommandLength && (match = number.match(value)).hasMatch();)
        value.replace(match.capturedStart(), match.capturedLength(),
                      QString::number(line + (match.captured(1) + match.captured(2)).toInt()));
    return value;
}

/// A value that ends in a backslash goes on in the next directive of its kind.
std::vector<Directive> directivesOf(const Input& input) {
    static const QRegularExpression directive(
        R"((RUN|REQUIRES|UNSUPPORTED|XFAIL|REDEFINE|DEFINE):(.*)|END\.\s*$)");
    std::vector<Directive> directives;
    int number = 0;
    for (const std::string_view line : splitLines(input.bytes)) {
        ++number;
        const QRegularExpressionMatch match = directive.match(toQString(line));
        if (!match.hasMatch())
            continue;
        if (!match.hasCaptured(1))
            break;
        const auto open = std::ranges::find_if(directives, [&](const Directive& each) {
            return each.keyword == match.captured(1) && each.value.endsWith(u'\\');
        });
        const QString value = withLineNumbers(match.captured(2).trimmed(), number);
        if (open != directives.end())
            open->value = open->value.chopped(1) + u' ' + value;
        else
            directives.push_back({.line = number, .keyword = match.captured(1), .value = value});
    }
    return directives;
}

/// `%if feature %{ ... %} %else %{ ... %}`, from the inside out.
Result<QString> decideConditionals(QString command, const QStringList& features) {
    static const QRegularExpression innermost(
        R"(%if ([^%]*)%\{((?:(?!%if |%\}).)*)%\}(?:\s*%else\s*%\{((?:(?!%if |%\}).)*)%\}|(?!\s*%else)))");
    for (QRegularExpressionMatch match; (match = innermost.match(command)).hasMatch();) {
        const QString branch = match.captured(TRY(evaluate(match.captured(1), features)) ? 2 : 3);
        command.replace(match.capturedStart(), match.capturedLength(), branch);
    }
    if (command.contains("%if "))
        return fail("this %if is incomplete", "Write it as `%if feature %{ ... %} %else %{ ... %}`.");
    return command;
}

/// The names that IGC's suites have for their `opt`. True if one of them is disabled on this LLVM.
bool substituteTools(QString& command, int llvm) {
    static const QRegularExpression tool(
        R"(%(not_)?opt(_typed_ptrs|_new_pm_typed|_opaque_ptrs|_new_pm_opaque|_legacy_typed|_legacy_opaque)?\b)");
    const bool keepsTypedPointers = llvm <= kTypedPointerLlvm;
    bool disabled = false;
    for (QRegularExpressionMatch match; (match = tool.match(command)).hasMatch();) {
        const QString variant = match.captured(2);
        disabled |= variant.contains("legacy") || (variant.contains("typed") && !keepsTypedPointers);
        const char* const pointers = variant.contains("typed")    ? " --typed-pointers"
                                     : variant.contains("opaque") ? " --opaque-pointers"
                                                                  : "";
        command.replace(match.capturedStart(), match.capturedLength(),
                        QString(match.hasCaptured(1) ? "not igc_opt" : "igc_opt") + pointers);
    }
    command.replace("%use_old_pass_manager%",
                    keepsTypedPointers ? "-enable-new-pm=0" : "-bugpoint-enable-legacy-pm");
    command.replace("%pass_pref%", "-passes=");
    command.replace("%ptxas-verify", "ptxas -o /dev/null -c -")
        .replace("%ptxas", "ptxas")
        .replace("%llc_dwarf", "llc");
    return disabled;
}

class Reader {
public:
    explicit Reader(int llvm) : llvm_(llvm), features_(featuresOf(llvm)) {}

    Script script;

    Result<> read(const Directive& directive) {
        if (directive.value.endsWith(u'\\'))
            return fail("this line ends in a backslash, and no " + directive.keyword + " line follows",
                        "Finish the line.");
        if (directive.keyword == "RUN")
            return readRunLine(directive);
        if (!directive.keyword.endsWith("DEFINE"))
            return readConditions(directive);
        const QString name = directive.value.section(u'=', 0, 0).trimmed();
        const QString value = directive.value.section(u'=', 1).trimmed();
        if (!name.startsWith("%{") || !name.endsWith(u'}'))
            return fail("this defines no substitution", "Write it as `DEFINE: %{name} = value`.");
        const auto known = std::ranges::find(definitions_, name, &std::pair<QString, QString>::first);
        if (known != definitions_.end())
            known->second = value;
        else
            definitions_.emplace(definitions_.begin(), name, value); // so that it can use earlier ones
        return {};
    }

private:
    Result<> readRunLine(const Directive& directive) {
        QString command = directive.value;
        for (const auto& [name, value] : definitions_)
            if (command.size() + command.count(name) * value.size() > kMaxCommandLength ||
                command.replace(name, value).size() > kMaxCommandLength)
                return fail("this RUN line grows too long with its substitutions",
                            "Define fewer, or shorter ones.");
        command = TRY(decideConditionals(command.replace("%%", kEscapedPercent), features_));
        const bool disabled = substituteTools(command, llvm_);
        script.lines.push_back({.line = directive.line,
                                .written = directive.value.simplified(),
                                .command = command,
                                .disabled = disabled});
        return {};
    }

    /// A line under `%if` is an extra, which a tool of another age than the test would fail for no fault. A
    /// test that requires the tool gets whichever is installed.
    Result<> readConditions(const Directive& directive) {
        if (directive.keyword == "REQUIRES" && directive.value.contains("spirv-tools") &&
            !QStandardPaths::findExecutable("spirv-val").isEmpty())
            features_ << "spirv-tools";
        if (directive.keyword == "REQUIRES" && directive.value.contains("ptxas") && findCudaTool("ptxas"))
            features_ << "ptxas";
        for (const QString& each : directive.value.split(u',', Qt::SkipEmptyParts)) {
            const QString condition = each.trimmed();
            const bool holds =
                (directive.keyword == "XFAIL" && condition == "*") || TRY(evaluate(condition, features_));
            if (directive.keyword == "XFAIL")
                script.expectsFailure |= holds;
            else if (holds == (directive.keyword == "UNSUPPORTED"))
                script.whyUnsupported = QString("on LLVM %1, the test is ruled out by `%2: %3`")
                                            .arg(QString::number(llvm_), directive.keyword, condition);
        }
        return {};
    }

    int llvm_;
    QStringList features_;
    std::vector<std::pair<QString, QString>> definitions_;
};

} // namespace

bool hasRunLines(const Input& input) {
    return (input.format == Format::LlvmText || input.format == Format::Mir) &&
           contains(input.bytes, "RUN:") &&
           std::ranges::any_of(directivesOf(input),
                               [](const Directive& each) { return each.keyword == "RUN"; });
}

bool usesIgcOpt(const Input& input) {
    static const QRegularExpression name(R"(\bigc_opt\b|%(not_)?opt)");
    return std::ranges::any_of(directivesOf(input),
                               [](const Directive& each) { return each.value.contains(name); });
}

Result<Script> readScript(const Input& input, int llvm) {
    Reader reader(llvm);
    for (const Directive& directive : directivesOf(input))
        if (Result<> read = reader.read(directive); !read) {
            read.error().place = input.place(directive.line);
            return fail(read.error());
        }
    return std::move(reader.script);
}

} // namespace irscope::lit
