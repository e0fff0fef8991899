// Which values and branches of one version of a function's IR are divergent, and why; and its loops.
#pragma once

#include "core/replay/Uniformity.h"

namespace irscope {

class Divergence {
public:
    struct Value {
        int line = 0; ///< that defines it; for an argument, the function's first
        protocol::ValueFacts facts;
    };

    struct Loop {
        int line = 0;  ///< the first of its header
        int latch = 0; ///< the line of a branch that leads back there
        protocol::LoopFacts facts;
        std::vector<int> divergentExits; ///< the lines of the branches at which only some lanes may leave it

        /// "24 trips", or what else is known of their number.
        QString describeTrips() const;
    };

    /// One link of the chain that leads back to where divergence starts.
    struct Cause {
        int line = 0;
        QString text;
        QString reason;
    };

    /// Needs the fact `Uniformity`. The error says why there is nothing to know at this version.
    static Result<std::shared_ptr<const Divergence>> of(const Trace& trace, const Change& version);

    /// Of the function's IR after the step; once code has been made, of the IR that it was made from.
    static Result<std::shared_ptr<const Divergence>> at(const Trace& trace, const QString& function,
                                                        int step);

    const Change& version() const { return version_; }
    const protocol::Layout& layout() const { return layout_; }
    const std::vector<std::string_view>& lines() const { return lines_; }

    /// By its name, with the `%`; null if there is no such value.
    const Value* valueNamed(const QString& name) const;

    bool isDivergent(int line) const {
        return line >= 0 && line < std::ssize(isDivergent_) && isDivergent_[line];
    }
    bool isDivergentBranch(int line) const;
    std::vector<int> divergentBranches() const;
    /// The line of the instruction that ends this line's block.
    int branchAfter(int line) const { return terminatorOf(blockOf(line)); }

    const std::vector<Loop>& loops() const { return loops_; }
    /// Null unless the line is the first of a loop's header.
    const Loop* loopAt(int line) const;
    int depthAt(int line) const;

    /// The shortest chain from the line itself to a source of divergence. Empty if the line is uniform.
    std::vector<Cause> explain(int line) const;

private:
    bool adopt(const protocol::FunctionFacts& facts);
    void nameArguments(int line, const std::vector<protocol::ValueFacts>& arguments);
    int blockOf(int line) const;
    int terminatorOf(std::size_t block) const;
    std::optional<int> divergentBranchBefore(int line) const;
    std::vector<std::pair<Cause, QString>> causesOf(int line) const;

    Change version_;
    SharedBytes text_;
    std::vector<std::string_view> lines_;
    protocol::Layout layout_;
    QHash<QString, Value> values_;
    std::vector<bool> isDivergent_; ///< by line
    std::vector<Loop> loops_;
    std::vector<int> depths_; ///< by block
};

} // namespace irscope
