// A kernel's assembly, with the last IR and the last machine code that it was made from.
#pragma once

#include "core/history/Transition.h"

#include <map>
#include <set>

namespace irscope::history {

class Bridge {
public:
    struct LineMap {
        Code::Ptr code;
        std::map<int, int> lineOf; ///< by the line of the assembly

        std::optional<Line> behind(int assemblyLine) const;
        std::vector<int> assemblyOf(const Line& line) const;
    };

    /// It links nothing if the kernel has no assembly.
    static Result<Bridge> of(const Trace& trace, const QString& kernel);

    /// Empty if that line is no instruction.
    QString textOf(int assemblyLine) const;

    int emission = 0;            ///< the recorded step that emitted the kernel
    int step = 0;                ///< the same, or else its last late step
    std::set<int> inferredLines; ///< of the assembly: those whose link to the IR is inferred
    LineMap ir;
    LineMap machine;

private:
    void alignMachineCode();

    Artifact listing_;
};

} // namespace irscope::history
