// What irscope asks of a worker. A worker reads one request from its standard input, answers it and ends.
#pragma once

#include "core/protocol/Validation.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace irscope::protocol {

/// It comes before the request, and a worker answers only if its own is the same. Raise the number with each
/// change to a message, since a worker may have been built from other sources than irscope.
inline constexpr std::string_view kVersionLine = "irscope protocol 7\n";

enum class Task : std::uint8_t {
    Describe,        ///< report versions and devices
    Disassemble,     ///< turn bitcode into text
    Record,          ///< compile, reporting every step
    ShowModule,      ///< compile up to `Request::step`, then print the whole module
    DumpVisa,        ///< compile with IGC's dumps on, and report the listings
    ShowTrueModules, ///< print IGC's module, with its true metadata, at each of `Request::pauses`
    LinkAssembly, ///< compile with each final IR instruction's ordinal for its line, and report the listing
    ListPasses,   ///< name the passes that `Request::passes` may have, or those of the classes in `options`
    Compile,      ///< without looking at any step; report the listings, or where there are none, the module
    Debug,        ///< compile up to `Request::step`, and run that only once a debugger has attached
    Analyze,      ///< report the `FunctionFacts` of `Request::function` at each of `Request::pauses`
    Execute,      ///< run the last version of `Request::kernel`; nothing is compiled
    Validate,     ///< run all its versions, and compare what they compute
    /// As `ShowTrueModules`, but print only a comment with the number of instructions, and the metadata.
    ShowTrueMetadata,
};

enum class Language : std::uint8_t { LlvmIr, Spirv, OpenClC, Mir };

struct File {
    std::string name;
    std::string bytes;

    static auto fields(auto& self) { return std::tie(self.name, self.bytes); }
};

/// An earlier form of the input, such as a JIT's own IR. It becomes a step before the compiler's.
struct Ancestor {
    std::string text;
    std::string dialect;
    std::string pass; ///< what made the next form of it

    static auto fields(auto& self) { return std::tie(self.text, self.dialect, self.pass); }
};

/// A pass to leave out.
struct Skip {
    std::string pass;
    std::uint32_t occurrence = 0; ///< from 1; 0 means all

    static auto fields(auto& self) { return std::tie(self.pass, self.occurrence); }
};

/// A step's number counts interludes, of which another version of irscope may notice more or fewer.
struct StepAddress {
    std::uint32_t passes = 0;     ///< the steps up to it that are passes, without step 0
    std::uint32_t interludes = 0; ///< since the last of those

    bool operator==(const StepAddress&) const = default;
    static auto fields(auto& self) { return std::tie(self.passes, self.interludes); }
};

/// What one trial of a bisection leaves out, as far as the pipeline has it and can do without.
struct Omission {
    std::vector<Skip> passes;
    std::uint32_t fromStep = 0; ///< counting only steps that are passes; earlier runs of these passes stay

    static auto fields(auto& self) { return std::tie(self.passes, self.fromStep); }
};

/// How clang builds its pipeline. None of this is in the IR, and `opt` cannot be told all of it.
struct ClangPipeline {
    enum class Link : std::uint8_t { None, Full, Thin };

    std::string level;      ///< "O3" or "Os"
    Link link = Link::None; ///< the kind of link-time optimisation that it prepares for
    bool unrolls = false;
    bool interchanges = false;
    bool vectorizesLoops = false;
    bool vectorizesSlp = false;
    bool mergesFunctions = false;
    bool profilesCallGraph = false;

    static auto fields(auto& self) {
        return std::tie(self.level, self.link, self.unrolls, self.interchanges, self.vectorizesLoops,
                        self.vectorizesSlp, self.mergesFunctions, self.profilesCallGraph);
    }
};

struct Request {
    Task task = Task::Describe;
    std::string scratchFolder; ///< the worker's to write in; irscope removes it
    int eventRing = -1;        ///< the descriptor of the `EventRing`, which the worker inherits

    Language language = Language::LlvmIr;
    File input;
    std::vector<File> headers; ///< ocloc finds each under its name, before any file of that name
    std::string sourceText;    ///< what step 0 shows of an input that is not LLVM IR
    std::string frontEnd;      ///< the program that made `input` of that source, if any; it becomes a step
    std::string frontEndOutput;
    std::vector<Ancestor> ancestors; ///< the oldest first; they take the place of `sourceText`
    bool typedPointers = false;
    std::string library;     ///< the bitcode of built-ins to link; SPIR IR is retargeted first
    std::string libraryName; ///< "libclc" or "libdevice"
    std::vector<std::string> plugins;

    std::string triple; ///< replaces the input's, unless empty
    std::string device;
    bool retarget = false;         ///< point the functions' attributes at `device`
    std::uint32_t launchBound = 0; ///< unless 0, the largest work-group of each kernel
    bool vectorCompiler = false;
    bool debugify = false;
    std::uint8_t optLevel = 3;
    std::optional<std::string> passes;
    std::optional<ClangPipeline>
        clang; ///< if set, the compilation is clang's, and not that of `opt` and `llc`
    bool codegen = true;
    bool verifyEach = false;
    /// As igc_opt: any kind of pass may follow any other, and an error that a pass reports stops nothing.
    bool asIgcOpt = false;
    bool wantsBitcode = false; ///< for `Compile`
    std::vector<std::string> options;
    std::vector<Skip> skips;
    Omission omission;
    std::vector<std::string> only; ///< unless empty, other functions and the passes on them are not recorded

    StepAddress step;
    /// Ascending. Counting only steps that are passes, 2N is just after the Nth, and 2N + 1 just before the
    /// next.
    std::vector<std::uint32_t> pauses;
    std::string function;
    bool explains =
        false; ///< report analysis remarks too, and the remarks of compilers that usually keep theirs
    bool exhaustive = false; ///< print everything after every step, to check the fingerprints against
    KernelRequest kernel;

    static auto fields(auto& self) {
        return std::tie(self.task, self.scratchFolder, self.language, self.input, self.headers,
                        self.sourceText, self.typedPointers, self.triple, self.device, self.retarget,
                        self.vectorCompiler, self.optLevel, self.passes, self.codegen, self.options,
                        self.skips, self.step, self.exhaustive, self.debugify, self.pauses, self.verifyEach,
                        self.asIgcOpt, self.wantsBitcode, self.omission, self.frontEnd, self.frontEndOutput,
                        self.library, self.libraryName, self.plugins, self.clang, self.launchBound,
                        self.function, self.explains, self.kernel, self.ancestors, self.only, self.eventRing);
    }
};

/// Files in the scratch folder.
inline constexpr const char* kOutputFile = "output";          ///< the compiler's stdout and stderr
inline constexpr const char* kBacktraceFile = "backtrace";    ///< written when the worker dies
inline constexpr const char* kStackOverflowFile = "overflow"; ///< made if that is how it dies
inline constexpr const char* kAssemblyFile = "assembly";      ///< it can be larger than the module

/// irscope starts the output file with this, so that the worker has a page to map; see `OutputFile`.
inline constexpr std::string_view kStartOfOutput = "\n";

} // namespace irscope::protocol
