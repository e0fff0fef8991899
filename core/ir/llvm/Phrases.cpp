#include "core/ir/llvm/Phrases.h"

#include "core/support/Text.h"

#include <unordered_set>

namespace irscope {
namespace {

using Words = std::unordered_set<std::string_view>;

bool isFastMathFlag(std::string_view word) {
    static const Words flags{"reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "nofpexcept"};
    return flags.contains(word);
}

bool isParameterAttribute(std::string_view word) {
    static const Words attributes{"noundef",   "nonnull",     "noalias",         "nocapture",
                                  "readonly",  "writeonly",   "readnone",        "nofree",
                                  "immarg",    "returned",    "writable",        "dead_on_unwind",
                                  "captures",  "range",       "dereferenceable", "dereferenceable_or_null",
                                  "nofpclass", "initializes", "dead_on_return"};
    return attributes.contains(word);
}

class PhraseFinder : Cursor {
public:
    explicit PhraseFinder(Cursor cursor) : Cursor(std::move(cursor)) {}

    Edits inIr() {
        const bool isInstruction = line.starts_with(' ');
        if (!isInstruction && !line.starts_with("define ") && !line.starts_with("declare "))
            return {};
        for (at = 1; at < tokens.size(); ++at) {
            if (tokens[at].kind == TokenKind::Word && isParameterAttribute(word()))
                hide(word(1) == "(" ? lengthToClosingParenthesis() : 1);
            else if (!hideAlignmentOrAttachment())
                hideFlags();
        }
        return std::move(edits_);
    }

    Edits inMachineCode(const Dialect::Repeats& repeats) {
        if (!line.starts_with(' '))
            return {};
        const std::size_t assignment = line.find(" = ");
        for (at = 0; at < tokens.size(); ++at) {
            const bool isUse = assignment == std::string_view::npos || tokens[at].begin > assignment;
            if (word() == "renamable")
                hideWithSpaceAfter();
            else if (word() == "implicit" || word() == "implicit-def")
                hideImplicitOperand(repeats);
            else if ((word() == "debug-location" && kind(1) == TokenKind::Metadata) ||
                     (isUse && isRegisterClass()))
                hide(2);
            else if (kind() == TokenKind::Comment && contains(line, "debug-location !"))
                hide(1);
            else if (!hideAlignmentOrAttachment())
                hideFlags();
        }
        return std::move(edits_);
    }

private:
    std::size_t lengthToClosingParenthesis() const {
        int length = 1;
        for (int depth = 0; length == 1 || (depth > 0 && !word(length).empty()); ++length)
            depth += word(length) == "(" ? 1 : word(length) == ")" ? -1 : 0;
        return length;
    }

    /// As in `%5:vgpr_32` and `%5.sub0:vreg_64`.
    bool isRegisterClass() const {
        return word() == ":" && kind(1) == TokenKind::Word && word(1) != "_" &&
               tokens[at].end() == tokens[at + 1].begin &&
               (kind(-1) == TokenKind::Local || (kind(-2) == TokenKind::Local && word(-1).starts_with('.')));
    }

    /// Takes along the comma or the space before the tokens. The first in a list takes the space after it.
    void hide(std::size_t count) {
        const std::size_t first = word(-1) == "," ? at - 1 : at;
        add({.begin = first > 0 ? tokens[first - 1].end() : tokens[first].begin,
             .end = tokens[at + count - 1].end()});
        at += count - 1;
    }

    void hideWithSpaceAfter() {
        if (!word(1).empty())
            add({.begin = tokens[at].begin, .end = tokens[at + 1].begin});
    }

    void add(Span span, std::string_view text = {}) {
        if (!edits_.empty())
            span.begin = std::max(span.begin, edits_.back().span.end);
        edits_.push_back({.span = span, .text = std::string(text)});
    }

    bool hideAlignmentOrAttachment() {
        const auto isNode = [this](int offset) {
            return kind(offset) == TokenKind::Metadata && word(offset).find_first_of("0123456789") == 1;
        };
        const bool found = ((word() == "align" || word() == "basealign") && kind(1) == TokenKind::Number) ||
                           (kind() == TokenKind::Metadata && !isNode(0) && isNode(1));
        if (found)
            hide(2);
        return found;
    }

    void hideFlags() {
        int count = 0;
        while (isFastMathFlag(word(count)))
            ++count;
        if (count > 1) {
            add({.begin = tokens[at].begin, .end = tokens[at + count - 1].end()}, "…");
            at += count - 1;
        } else if (word() == "nofpexcept") {
            hideWithSpaceAfter();
        }
    }

    void hideImplicitOperand(const Dialect::Repeats& repeats) {
        int last = 1;
        while (kind(last) == TokenKind::Word)
            ++last;
        if (kind(last) == TokenKind::Register && word(last + 1) != "(" && repeats(word(last)))
            hide(last + 1);
    }

    Edits edits_;
};

} // namespace

Edits minorPhrasesInIr(Cursor line) {
    return PhraseFinder(std::move(line)).inIr();
}

Edits minorPhrasesInMir(Cursor line, const Dialect::Repeats& repeats) {
    return PhraseFinder(std::move(line)).inMachineCode(repeats);
}

} // namespace irscope
