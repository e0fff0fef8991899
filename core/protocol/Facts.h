// What is known about a step. Workers send these values and traces store them, so the numbers of the
// enumerators and the order of the fields are part of the trace format.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace irscope::protocol {

enum class Status : std::uint8_t { Ok, Skipped, Error, InvalidIr, Crashed, Timeout };

constexpr bool isFailure(Status status) {
    return status != Status::Ok && status != Status::Skipped;
}

/// What a pass runs on. `None` is work that has no module to show, such as writing the binary.
enum class UnitKind : std::uint8_t { None, Module, Scc, Function, Loop, MachineFunction };

/// What a stage of the pipeline is for. Its name is the compiler's own.
enum class StageKind : std::uint8_t { Input, Optimization, CodeGeneration };

/// What a step is, if it is not simply a pass.
enum class StepKind : std::uint8_t {
    Pass,
    Interlude, ///< what the compiler did around its passes
    Input,     ///< the input, as it was read
    Debugify,  ///< it adds synthetic debug info to the input
    Link,      ///< it links a library into the input, and what it prints is for the user
    Reload,    ///< for a retry, the compiler goes back to an earlier state of the module
    Late,      ///< a pass inside another one, which was fetched later; see `LateSteps`
};

/// A module is recorded as parts, and a step stores only the parts that it changed.
enum class PartKind : std::uint8_t {
    Source, ///< the input, where that is not LLVM IR
    Header, ///< triple, data layout, module-level assembly
    Type,
    Global,
    Function,        ///< a definition or a declaration
    MachineFunction, ///< a function in any later dialect
    NamedMetadata,
};

enum class ListingKind : std::uint8_t {
    Isa,
    Visa,
    Ptx,
    Spirv,
    VisaIr,      ///< IGC's final IR, each line marked with the first vISA instruction made from it
    Located,     ///< LLVM's listing, with the ordinal of a final IR instruction in each `.loc`
    Figures,     ///< "name value" lines of what only IGC's file names tell
    Sass,        ///< NVIDIA's machine code, which irscope has `ptxas` make of the PTX
    Attempts,    ///< a sentence for each try that the compiler made at a kernel
    LateSteps,   ///< see the struct of that name
    LateContent, ///< a text, layout or log of one of those
};

/// The column of the locations in a `Located` listing that stand for IR instructions.
inline constexpr unsigned kSyntheticColumn = 60000;

struct Block {
    std::uint32_t firstLine = 0; ///< in the function's text, from 0
    std::uint32_t lineCount = 0;
    std::vector<std::uint32_t> successors; ///< indices of blocks

    static auto fields(auto& self) { return std::tie(self.firstLine, self.lineCount, self.successors); }
};

/// The structure behind a function's text.
struct Layout {
    /// For each line, the id of the instruction or block that starts on it, else 0. Ids last from step to
    /// step.
    std::vector<std::uint32_t> lineIds;
    std::vector<Block> blocks;

    static auto fields(auto& self) { return std::tie(self.lineIds, self.blocks); }
};

/// What a function or a global's initialiser does with functions.
struct Calls {
    bool isDeclaration = false;
    std::string convention; ///< the calling convention's keyword; empty for the default
    std::vector<std::string> callees;
    std::vector<std::string> addressesTaken;
    bool callsIndirectly = false;
    std::string header; ///< the line that starts a definition, for readers that need no more of its text

    static auto fields(auto& self) {
        return std::tie(self.isDeclaration, self.convention, self.callees, self.addressesTaken,
                        self.callsIndirectly, self.header);
    }
};

enum class RemarkKind : std::uint8_t { Passed, Missed, Analysis };

struct Remark {
    RemarkKind kind = RemarkKind::Passed;
    std::string function;
    std::string location; ///< file:line:column, where there is debug info
    std::string message;
    std::string name;           ///< which of its pass's remarks it is
    std::string callee, caller; ///< the functions that it names as such

    static auto fields(auto& self) {
        return std::tie(self.kind, self.function, self.location, self.message, self.name, self.callee,
                        self.caller);
    }
};

/// All that the compiler said during a step.
struct StepLog {
    std::string failure; ///< why the step failed
    std::string output;
    std::string backtrace;
    std::vector<Remark> remarks;

    bool empty() const { return failure.empty() && output.empty() && backtrace.empty() && remarks.empty(); }

    static auto fields(auto& self) {
        return std::tie(self.failure, self.output, self.backtrace, self.remarks);
    }
};

struct ValueFacts {
    std::uint32_t bits = 0;   ///< 0 if it needs no register
    bool isDivergent = false; ///< the lanes of a wave may differ in its value, or in where it branches to

    static auto fields(auto& self) { return std::tie(self.bits, self.isDivergent); }
};

struct LoopFacts {
    std::vector<std::uint32_t> blocks; ///< their indices, the header's first
    std::uint32_t depth = 1;
    std::uint32_t trips = 0;  ///< 0 unless that is a constant
    bool isCountable = false; ///< the number of trips can be worked out before the loop starts

    static auto fields(auto& self) { return std::tie(self.blocks, self.depth, self.trips, self.isCountable); }
};

/// What the compiler's own analyses say of one version of a function's IR.
struct FunctionFacts {
    std::vector<ValueFacts> arguments;
    std::vector<ValueFacts> instructions;
    std::vector<LoopFacts> loops; ///< outer ones first

    static auto fields(auto& self) { return std::tie(self.arguments, self.instructions, self.loops); }
};

/// Steps on one function that come after all recorded ones, so that those keep their numbers. The artifact
/// has the function's name.
struct LateSteps {
    struct Step {
        std::string pass;
        std::string dialect;
        std::uint32_t instructions = 0;

        static auto fields(auto& self) { return std::tie(self.pass, self.dialect, self.instructions); }
    };

    std::string stage;
    std::vector<Step> steps;

    /// The name of a step's `LateContent`. `what` is "text", "layout" or "log".
    static std::string nameOf(const std::string& function, std::size_t step, const char* what) {
        return std::to_string(step) + ' ' + what + ' ' + function;
    }
    static auto fields(auto& self) { return std::tie(self.stage, self.steps); }
};

} // namespace irscope::protocol
