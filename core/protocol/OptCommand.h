// A request as it is spelled on the command line of igc_opt, the `opt` of Intel's compiler.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace irscope::protocol {

/// The pass that stands for `-strip-debug`.
inline constexpr const char* kStripDebug = "strip-debug";

struct OptCommand {
    /// Every option takes one dash or two. A word that is no known option and has no value is a pass.
    explicit OptCommand(std::span<const std::string> arguments);

    std::string error; ///< empty if the command line makes sense

    std::string input = "-";
    std::string output = "-";
    bool text = false;
    bool writesOutput = true;
    bool verifies = true;
    bool verifiesEach = false;
    bool vectorCompiler = false;
    bool wantsHelp = false;
    bool listsPasses = false;
    std::optional<bool> opaquePointers;

    /// With those that options such as `-enable-debugify` stand for.
    std::vector<std::string> passes;
    /// For the passes, each as `-name` or `-name=value`.
    std::vector<std::string> options;
    /// ocloc's name for the GPU that `--platform<name>` or `-mcpu` chooses.
    std::string device;

    /// The passes, with commas between them.
    std::string pipeline() const;

    static std::string usage(const std::string& program);

private:
    bool setFlag(const std::string& name, const std::optional<std::string>& value);
    void setValue(const std::string& name, const std::string& value);

    bool debugifies_ = false;
    bool stripsDebugInfo_ = false;
};

} // namespace irscope::protocol
