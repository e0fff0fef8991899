// Shortens the lines of a diff by what is the same on both sides and rarely matters.
#pragma once

#include "core/diff/Diff.h"
#include "core/ir/names/ShortNames.h"

#include <optional>
#include <unordered_map>

namespace irscope {

/// Each dialect says which phrases those are. A line that only one side has loses nothing, and neither does a
/// phrase in which a token has changed.
class Brief {
public:
    explicit Brief(const Diff& diff) : diff_(diff) {}

    /// Each edit hides some text. An ellipsis stands for a run of flags, or else ends a line that lost
    /// anything.
    Edits editsOf(int row, Side side);

private:
    std::vector<Edit> phrasesOf(int row, Side side);
    bool repeats(std::string_view operand);

    const Diff& diff_;
    std::optional<std::unordered_map<std::string_view, int>> implicitOperands_;
};

/// Replaces each mangled `@name` by its short name, unless it is among the changed words.
Edits demanglingOf(std::string_view line, const Dialect& dialect, std::span<const Span> changedWords,
                   const ShortNames& names);

} // namespace irscope
