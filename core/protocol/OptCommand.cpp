#include "core/protocol/OptCommand.h"

#include "passes/schema/Platforms.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <utility>

namespace irscope::protocol {
namespace {

bool isOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

bool takesValue(std::string_view name) {
    return isOneOf(name, {"o", "passes", "regkey", "device-id", "rev-id", "march", "mcpu", "mtriple",
                          "vc-max-cmabi-byval-size", "simd-mode"});
}

/// Only IGC knows which of its options take a value. But the word after one is either that or the input.
bool couldBeValue(const std::string& word) {
    const bool hasSuffix =
        word.find('.') != std::string::npos && std::isalpha(static_cast<unsigned char>(word.back())) != 0;
    std::error_code ignored;
    return !word.empty() && !word.starts_with('-') && word.find('/') == std::string::npos && !hasSuffix &&
           !std::filesystem::exists(word, ignored);
}

/// Older tests name platforms that the table does not have, such as `--platformskl`.
std::string deviceOfPlatform(const std::string& option) {
    const auto* known = std::ranges::find(schema::kPlatforms, option, &schema::Platform::option);
    std::string device(known != schema::kPlatforms.end()
                           ? known->device
                           : option.substr(std::string_view("platform").size()));
    std::ranges::transform(device, device.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return device;
}

} // namespace

OptCommand::OptCommand(std::span<const std::string> arguments) : device(schema::kPlatforms.front().device) {
    bool hasInput = false;
    for (std::size_t index = 0; index < arguments.size() && error.empty(); ++index) {
        const std::string& word = arguments[index];
        if (word == "-" || !word.starts_with('-')) {
            if (std::exchange(hasInput, true))
                error = "there are two inputs, '" + input + "' and '" + word + "'";
            input = word;
            continue;
        }
        const std::size_t start = word.starts_with("--") ? 2 : 1;
        const std::size_t equals = word.find('=');
        const std::string name = word.substr(start, equals - start);
        std::optional<std::string> value;
        if (equals != std::string::npos)
            value = word.substr(equals + 1);
        else if (takesValue(name) && index + 1 < arguments.size())
            value = arguments[++index];

        if (setFlag(name, value))
            continue;
        if (!value && !name.empty() && index + 1 < arguments.size() && couldBeValue(arguments[index + 1]))
            value = arguments[++index];
        if (value)
            setValue(name, *value);
        else if (takesValue(name) || name.empty())
            error = "'" + word + "' needs " + (name.empty() ? "a name" : "a value");
        else
            passes.push_back(name);
    }
    if (debugifies_) {
        passes.insert(passes.begin(), "debugify");
        passes.emplace_back("check-debugify");
    }
    if (stripsDebugInfo_)
        passes.insert(passes.begin(), kStripDebug);
}

bool OptCommand::setFlag(const std::string& name, const std::optional<std::string>& value) {
    const bool on = !value || !isOneOf(*value, {"0", "false"});
    if (name == "S")
        text = on;
    else if (name == "disable-output")
        writesOutput = !on;
    else if (name == "disable-verify")
        verifies = !on;
    else if (name == "verify-each")
        verifiesEach = on;
    else if (name == kStripDebug)
        stripsDebugInfo_ = on;
    else if (name == "enable-debugify")
        debugifies_ = on;
    else if (name == "opaque-pointers")
        opaquePointers = on;
    else if (name == "typed-pointers")
        opaquePointers = opaquePointers.value_or(!on);
    else if (name == "help" || name == "h")
        wantsHelp = true;
    else if (name == "list-passes")
        listsPasses = true;
    else if (name == "preserve-nan" || name == "debug" || name.starts_with("platform"))
        options.push_back('-' + name + (value ? '=' + *value : ""));
    else
        return isOneOf(name, {"inputocl", "ocl", "neo", "enable-new-pm", "bugpoint-enable-legacy-pm", "f"});
    if (name.starts_with("platform"))
        device = deviceOfPlatform(name);
    return true;
}

void OptCommand::setValue(const std::string& name, const std::string& value) {
    if (name == "o") {
        output = value;
    } else if (name == "passes") {
        for (std::size_t start = 0, end = 0; start < value.size(); start = end + 1) {
            end = start;
            for (int depth = 0; end < value.size() && (depth > 0 || value[end] != ','); ++end)
                depth += value[end] == '(' ? 1 : value[end] == ')' ? -1 : 0;
            passes.push_back(value.substr(start, end - start));
        }
    } else if (name == "mcpu") {
        const auto* known =
            std::ranges::find(schema::kVectorProcessors, value, &schema::VectorProcessor::name);
        if (known != schema::kVectorProcessors.end())
            device = known->device;
    } else if (name == "march") {
        vectorCompiler = value.starts_with("genx");
    } else if (name != "mtriple" && name != "simd-mode") { // only the code generator would heed those
        options.push_back('-' + name + '=' + value);
    }
}

std::string OptCommand::pipeline() const {
    std::string list;
    for (const std::string& pass : passes)
        list += (list.empty() ? "" : ",") + pass;
    return list;
}

std::string OptCommand::usage(const std::string& program) {
    return "usage: " + program + R"( [OPTION | -PASS]... [FILE]

Runs passes on LLVM IR, with the command line of igc_opt. Passes run in the order given.

  FILE, or -             the input, as text or bitcode; default: standard input
  -o FILE                the output; default: standard output
  -S                     write text, not bitcode
  -PASS, -passes=A,B     a pass to run
  --list-passes          name the passes that there are
  --platform<name>       the GPU, such as --platformdg2; default: --platformtgllp
  --device-id, --rev-id  its variant and its stepping
  --regkey K[=V],...     IGC's registry keys
  --typed-pointers, --opaque-pointers[=0|1]
                         on LLVM 16; default: typed, unless the input says `ptr`
  --preserve-nan, -debug, -vc-max-cmabi-byval-size=N
                         for legalization, joint-matrix resolution and cmabi
  -enable-debugify       debugify first, and check-debugify last
  -disable-output, -disable-verify, -verify-each, -strip-debug
                         as for opt

Example:
  )" + program +
           " -igc-legalization --preserve-nan -S kernel.ll\n";
}

} // namespace irscope::protocol
