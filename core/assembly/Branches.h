// The labels of a listing, the branches to them, and the loops that those form.
#pragma once

#include "core/assembly/Listings.h"

#include <map>

namespace irscope {

class Branches {
public:
    struct Loop {
        int header = 0; ///< the line of the label at which it is entered
        int first = 0;
        int last = 0;
        int depth = 0; ///< 0 for an outermost loop
        std::vector<std::pair<int, int>>
            blocks; ///< the first and the last line of each run of them, ascending

        bool holds(int line) const;
    };

    Branches() = default;
    Branches(std::string_view listing, const Dialect& dialect);

    /// The line that defines the label which `line` names at this column, if it names one there.
    std::optional<int> targetAt(std::string_view line, std::size_t column) const;

    /// A backward branch makes a loop only if its target leads to it again. Outer loops come first.
    const std::vector<Loop>& loops() const { return loops_; }

    const std::vector<protocol::Block>& blocks() const { return blocks_; }

    bool isInLoop(int line) const;

    /// How many characters `bracketsAt` gives.
    int bracketColumns() const { return bracketColumns_; }

    /// A box-drawing character or a space for each depth of loops. Where a block that is no part of a loop
    /// lies between two that are, the bracket is dotted.
    QString bracketsAt(int line) const;

private:
    std::map<std::string, int, std::less<>> labels_;
    std::vector<protocol::Block> blocks_;
    std::vector<Loop> loops_;
    int bracketColumns_ = 0;
};

} // namespace irscope
