#include "core/job/Repairs.h"

#include "core/ir/Dialects.h"
#include "core/support/Text.h"

#include <QRegularExpression>

#include <map>
#include <set>

namespace irscope {
namespace {

QRegularExpression byLine(const char* pattern) {
    return QRegularExpression(pattern, QRegularExpression::MultilineOption);
}

QString withoutDebugRecords(QString text) {
    static const QRegularExpression record =
        byLine(R"(^ *(#dbg_|((tail )?call|declare) [^@\n]*@llvm\.dbg\.).*)");
    return text.remove(record);
}

Input repaired(Input input, const QString& text, const char* pass, const QString& note) {
    input.provenance.ancestors.push_back(
        {.text = std::exchange(input.bytes, toBytes(text)), .dialect = "llvm", .pass = pass});
    input.notes << note;
    return input;
}

bool opensBracket(std::string_view word) {
    return isAmong(word, {"(", "[", "{", "<"});
}

/// Past the token at the cursor, or if that is a bracket, past its match.
void skipGroup(Cursor& at) {
    for (int depth = 0; !at.isAtEnd();) {
        depth += opensBracket(at.word()) ? 1 : isAmong(at.word(), {")", "]", "}", ">"}) ? -1 : 0;
        ++at.at;
        if (depth <= 0)
            return;
    }
}

bool startsType(const Cursor& at) {
    return isNumbered(at.word(), "i") || at.kind() == TokenKind::Local ||
           isAmong(at.word(), {"void", "half", "bfloat", "float", "double", "fp128", "ptr", "token",
                               "metadata", "target", "[", "{", "<"});
}

/// Leaves the cursor after it.
std::string takeType(Cursor& at) {
    if (at.isAtEnd())
        return {};
    const std::size_t begin = at.token().begin;
    at.at += at.word() == "target" ? 1 : 0;
    skipGroup(at);
    while (isAmong(at.word(), {"addrspace", "*"})) {
        at.at += at.word() == "addrspace" ? 1 : 0;
        skipGroup(at);
    }
    return std::string(at.line.substr(begin, at.token(-1).end() - begin));
}

/// For a cursor at `call`: the callee, and a declaration that fits this call.
std::pair<std::string_view, std::string> declarationOfCallee(Cursor at) {
    std::string convention;
    for (++at.at; !at.isAtEnd() && !startsType(at); skipGroup(at))
        if (at.word().ends_with("cc") || at.word().starts_with("spir_") || at.word().starts_with("amdgpu_") ||
            at.word().starts_with("ptx_"))
            convention = std::string(at.word()) + ' ';
    const std::string result = takeType(at);
    // A call of a variadic function spells its parameters out.
    const std::string spelled = at.word() == "(" ? takeType(at) : std::string();
    if (at.kind() != TokenKind::Global || at.word(1) != "(")
        return {};
    const std::string_view callee = at.word();
    std::string parameters;
    for (at.at += 2; !at.isAtEnd() && at.word() != ")"; at.at += at.word() == "," ? 1 : 0) {
        parameters += (parameters.empty() ? "" : ", ") + takeType(at);
        while (!at.isAtEnd() && !isAmong(at.word(), {",", ")"}))
            skipGroup(at);
    }
    return {callee, "declare " + convention + result + ' ' + std::string(callee) +
                        (spelled.empty() ? '(' + parameters + ')' : spelled)};
}

/// For a cursor at a global that is no callee. Only the type of the pointer before it tells anything.
std::string declarationOfVariable(const Cursor& at) {
    static const QRegularExpression pointer(
        R"((?:ptr( addrspace\(\d+\))?|(\[.*\]|<.*>|[%\w.]+)( addrspace\(\d+\))?\*)(?: \w+(?:\(\d+\))?)* \z)");
    const QRegularExpressionMatch match =
        pointer.match(toQString(at.line.substr(0, at.token().begin)).section(u',', -1));
    return std::string(at.word()) +
           toBytes(" = external" + match.captured(1) + match.captured(3) + " global " +
                   (match.hasCaptured(2) ? match.captured(2) : "[0 x i8]"));
}

/// What a text uses and does not have.
struct Gaps {
    std::map<std::string_view, std::string> declarations; ///< by the names of the globals
    bool refersToMetadata = false;
    bool hasModule = false; ///< it declares or defines more than functions with bodies

    explicit Gaps(std::string_view text) {
        std::set<std::string_view> defined;
        for (const std::string_view line : splitLines(text)) {
            Cursor at{.line = line, .tokens = llvmIr().tokensOf(line)};
            hasModule = isAmong(at.word(), {"declare", "attributes"}) ||
                        (at.word(1) == "=" && at.kind() != TokenKind::Local);
            if (hasModule)
                return;
            for (bool namesFunction = at.word() == "define"; !at.isAtEnd(); ++at.at) {
                refersToMetadata |= at.kind() == TokenKind::Metadata && isNumbered(at.word(), "!");
                if (at.word() == "call")
                    declarations.insert(declarationOfCallee(at));
                else if (at.word().starts_with('@') && std::exchange(namesFunction, false))
                    defined.insert(at.word());
                else if (at.word().starts_with('@') && !declarations.contains(at.word()))
                    declarations.emplace(at.word(), declarationOfVariable(at));
            }
        }
        std::erase_if(declarations, [&](const auto& entry) {
            return entry.first.empty() || entry.first.starts_with("@llvm.dbg.") ||
                   defined.contains(entry.first);
        });
    }
};

} // namespace

Input completed(Input input) {
    if (input.format != Format::LlvmText)
        return input;
    const Gaps gaps(input.bytes);
    // Under a triple, an unknown name is more likely a slip of the pen.
    if (gaps.hasModule ||
        (!gaps.refersToMetadata && (gaps.declarations.empty() || contains(input.bytes, "target triple"))))
        return input;

    static const QRegularExpression references = byLine(
        R"("[^"\n]*"(*SKIP)(*FAIL)|^ *(tail )?call void @llvm\..*metadata !\d.*|,? ![\w.]+ !\d+| #\d+\b| comdat(\([^)]*\))?)");
    QString text = withoutDebugRecords(toQString(input.bytes)).remove(references) + u'\n';
    for (const auto& [name, declaration] : gaps.declarations)
        text += toQString(declaration) + u'\n';
    return repaired(std::move(input), text, "complete-module",
                    "The functions came without their module. What they use is declared from its uses, and "
                    "their attribute groups and "
                    "metadata are left out, so the code may differ from the original's.");
}

std::optional<Input> withoutRefusedDebugInfo(Input input, const Error& refusal) {
    static const QRegularExpression ofDebugInfo(R"(!(DI|MD)[A-Z]\w*\(|llvm\.dbg\.|#dbg_|^\s+\w+: )");
    const int line = refusal.place.value_or(Place()).line;
    const std::vector<std::string_view> lines = splitLines(input.bytes);
    if (input.format != Format::LlvmText || line < 1 || line > std::ssize(lines) ||
        !toQString(lines[line - 1]).contains(ofDebugInfo))
        return std::nullopt;

    // Other metadata may refer to these nodes, so they stay, but empty.
    static const QRegularExpression node =
        byLine(R"(^(!\d+ = )(?:distinct )?!(?:DI|MD|GenericDI)\w*(\((?:"[^"\n]*"|[^"()]++|(?2))*+\)))");
    static const QRegularExpression uses = byLine(R"(,? !(dbg|DIAssignID) !\d+|^!llvm\.dbg\..*)");
    const QString text = withoutDebugRecords(toQString(input.bytes)).replace(node, "\\1!{}").remove(uses);
    return repaired(std::move(input), text, "drop-debug-info",
                    QString("The debug info was dropped, since this LLVM cannot read it (line %1: %2).")
                        .arg(line)
                        .arg(refusal.cause));
}

} // namespace irscope
