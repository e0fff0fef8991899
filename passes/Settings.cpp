#include "passes/Settings.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Debug.h>

namespace irscope::passes {
namespace {

namespace cl = llvm::cl;

enum class PlatformIndex : std::uint8_t {};
enum class Stepping : std::uint8_t { A, B, C, D };
enum class DeviceId : std::uint8_t { Usual, PvcWithoutMatrixHardware };

struct Options {
    cl::OptionCategory category{"Options of irscope's built-in passes"};
    cl::opt<PlatformIndex> platform{cl::desc("Intel GPU:"), cl::cat(category)};
    cl::opt<DeviceId> deviceId{
        "device-id", cl::desc("Variant of the GPU"), cl::cat(category),
        cl::values(clEnumValN(DeviceId::PvcWithoutMatrixHardware, "0x0BD4", "PVC-VG"))};
    cl::opt<Stepping> stepping{"rev-id", cl::desc("Stepping of the GPU"), cl::cat(category),
                               cl::values(clEnumValN(Stepping::A, "A", ""), clEnumValN(Stepping::B, "B", ""),
                                          clEnumValN(Stepping::C, "C", ""),
                                          clEnumValN(Stepping::D, "D", ""))};
    cl::list<std::string> registryKeys{"regkey", cl::desc("IGC's registry keys"), cl::value_desc("K[=V]"),
                                       cl::CommaSeparated, cl::cat(category)};
    cl::opt<bool> preserveNan{"preserve-nan", cl::desc("Keep the meaning of compares for NaN"),
                              cl::cat(category)};
    cl::opt<unsigned> maxByValueSize{"vc-max-cmabi-byval-size",
                                     cl::desc("Largest struct that cmabi passes by value"), cl::init(128),
                                     cl::cat(category)};
    std::unique_ptr<cl::opt<bool>> debug; ///< only an LLVM with assertions has its own

    Options() {
        for (std::size_t index = 0; index < schema::kPlatforms.size(); ++index)
            platform.getParser().addLiteralOption(schema::kPlatforms[index].option, index,
                                                  schema::kPlatforms[index].device);
        if (cl::getRegisteredOptions().lookup("debug") == nullptr)
            debug = std::make_unique<cl::opt<bool>>("debug", cl::desc("Trace the search for entry functions"),
                                                    cl::cat(category));
    }
};

const Options& options() {
    static Options instance;
    return instance;
}

} // namespace

void registerOptions() {
    options();
}

Settings settingsFromOptions() {
    const Options& given = options();
    Settings settings{.platform = schema::kPlatforms[static_cast<std::size_t>(given.platform.getValue())],
                      .preserveNan = given.preserveNan,
                      .trace = given.debug ? given.debug->getValue() : llvm::DebugFlag,
                      .maxByValueSize = given.maxByValueSize};
    if (settings.platform.device == "pvc") {
        settings.platform.fullInt64 = given.stepping == Stepping::A;
        settings.platform.dpas = given.deviceId != DeviceId::PvcWithoutMatrixHardware;
    }
    for (const llvm::StringRef setting : given.registryKeys) {
        const auto [name, text] = setting.split('=');
        long long value = 1;
        // No pass reads a key whose value is a string.
        if (text.empty() || !text.getAsInteger(0, value))
            settings.registryKeys[name] = value;
    }
    return settings;
}

} // namespace irscope::passes
