// What a worker tells irscope, and how those events are framed on their way.
#pragma once

#include "core/protocol/Facts.h"
#include "core/protocol/Validation.h"

#include <optional>
#include <string_view>
#include <variant>

namespace irscope::protocol {

struct Tool {
    std::string name;
    std::string version;

    bool operator==(const Tool&) const = default;
    static auto fields(auto& self) { return std::tie(self.name, self.version); }
};

struct Backend {
    std::string architecture; ///< as in a triple; "intel" for IGC
    std::vector<std::string> devices;

    static auto fields(auto& self) { return std::tie(self.architecture, self.devices); }
};

/// The first event of every task. The compiler is the first tool; only `Describe` lists back ends.
struct Described {
    std::vector<Tool> tools;
    std::vector<Backend> backends;

    static auto fields(auto& self) { return std::tie(self.tools, self.backends); }
};

/// The request was at fault, not the compiler.
struct Rejected {
    std::string cause;
    std::string remedy;
    std::string file; ///< the input or one of its headers; empty if an option was at fault
    std::uint32_t line = 0;
    std::uint32_t column = 0;
    std::string unknownName; ///< if set, irscope suggests the nearest of `validNames`
    std::vector<std::string> validNames;

    static auto fields(auto& self) {
        return std::tie(self.cause, self.remedy, self.file, self.line, self.column, self.unknownName,
                        self.validNames);
    }
};

/// One place in the pipeline. Places are numbered from 0 in the order of these events.
struct PassDeclared {
    std::string stage;
    std::string name;
    std::string argument;         ///< the command-line name, if it has one
    std::uint32_t occurrence = 1; ///< among the places of this pass
    UnitKind unitKind = UnitKind::Module;
    bool builtIn = false; ///< irscope's own work, not the compiler's
    StageKind stageKind = StageKind::Optimization;
    StepKind kind = StepKind::Pass;

    /// What users call it.
    const std::string& key() const { return argument.empty() ? name : argument; }

    static auto fields(auto& self) {
        return std::tie(self.stage, self.name, self.argument, self.occurrence, self.unitKind, self.builtIn,
                        self.stageKind, self.kind);
    }
};

/// The name of steps that stand for what a compiler did outside any pass that can be watched.
inline constexpr const char* kBetweenPasses = "(between passes)";

/// The name of the step in which IGC tells what errors the passes that were run by name have met.
inline constexpr const char* kErrorsOfPasses = "(errors of the passes)";

/// Sets the two kinds from the names, which are all that dumps, logs and traces of format 1 have.
PassDeclared withKindsByName(PassDeclared pass);

/// Sent before the pass runs, so that a crash or a hang has a name.
struct StepStarted {
    std::uint32_t pass = 0;
    std::vector<std::string> functions;
    std::string loop; ///< the header's name

    static auto fields(auto& self) { return std::tie(self.pass, self.functions, self.loop); }
};

struct Change {
    PartKind kind = PartKind::Function;
    std::string name;
    std::string text; ///< empty if the part was removed
    std::uint32_t instructions = 0;
    std::optional<Layout> layout;
    std::optional<Calls> calls;
    /// The id of a `Dialect`. Without one it is that of the input, MIR or LLVM IR, as `kind` says.
    std::string dialect;

    static auto fields(auto& self) {
        return std::tie(self.kind, self.name, self.text, self.instructions, self.layout, self.calls,
                        self.dialect);
    }
};

struct StepFinished {
    Status status = Status::Ok;
    std::uint64_t nanoseconds = 0;
    std::vector<Change> changes;
    /// `!N = ...` and `attributes #N = ...` lines that are new or changed. Numbers last for the whole run.
    std::string definitions;
    StepLog log;
    std::uint64_t outputEnd = 0; ///< how much of the output file belongs to steps so far

    static auto fields(auto& self) {
        return std::tie(self.status, self.nanoseconds, self.changes, self.definitions, self.log,
                        self.outputEnd);
    }
};

struct Listing {
    ListingKind kind = ListingKind::Isa;
    std::string kernel; ///< empty for a listing of the whole module
    std::string text;
    bool isInFile = false; ///< from a worker only: the text is in `kAssemblyFile`

    static auto fields(auto& self) { return std::tie(self.kind, self.kernel, self.text, self.isInFile); }
};

struct ModulePrinted {
    std::string text;
    std::uint32_t pause = 0;

    static auto fields(auto& self) { return std::tie(self.text, self.pause); }
};

struct FunctionAnalyzed {
    std::uint32_t pause = 0;
    FunctionFacts facts;

    static auto fields(auto& self) { return std::tie(self.pause, self.facts); }
};

struct PassesListed {
    std::vector<std::string> names;

    static auto fields(auto& self) { return std::tie(self.names); }
};

struct AwaitingDebugger {
    std::uint32_t process = 0;

    static auto fields(auto& self) { return std::tie(self.process); }
};

/// The worker is about to end of its own accord. Any other end is the compiler's doing.
struct Done {
    static auto fields(auto& /*self*/) { return std::tie(); }
};

using Event = std::variant<Described, Rejected, PassDeclared, StepStarted, StepFinished, Listing,
                           ModulePrinted, PassesListed, AwaitingDebugger, Done, FunctionAnalyzed, Progressed,
                           KernelExecuted, KernelChecked>;

/// Appends the event's length, in four bytes, and the event.
void appendFrame(std::string& stream, const Event& event);

/// Cuts a byte stream, which arrives in pieces of any size, into events.
class FrameReader {
public:
    void feed(std::string_view bytes);

    /// Nothing if the next frame is incomplete or damaged.
    std::optional<Event> next();

    bool damaged() const { return damaged_; }

private:
    std::string buffer_;
    std::size_t consumed_ = 0;
    bool damaged_ = false;
};

} // namespace irscope::protocol
