#include "core/engines/clang/Build.h"

#include "core/engines/clang/Driver.h"
#include "core/support/Files.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Text.h"
#include "core/support/Toolkits.h"
#include "core/support/Words.h"

#include <QDir>
#include <QRegularExpression>

namespace irscope {
namespace {

constexpr const char* kMadeUpNote = "No build command was given, so this is compiled as: ";

/// For a source without a command.
Result<Target> targetOfBareSource(const Job& job) {
    const Input& input = job.input;
    const QString suffix = suffixOf(input.path);
    const bool isHip = suffix == "hip" || (suffix != "cu" && contains(input.bytes, "<hip/"));
    Target target = TRY(Target::parse(!job.options.target.isEmpty() ? job.options.target
                                      : isHip                       ? "amdgpu"
                                                                    : "nvptx"));
    if (!target.isOf("amdgpu") && !target.isOf("nvptx"))
        return fail("HIP and CUDA cannot be compiled for " + target.vendor->name,
                    "Choose amdgpu or nvptx for the target.");
    target.device = target.device.isEmpty() ? target.vendor->defaultDevice : target.device;
    return target;
}

/// Empty if the toolkit is not installed.
QStringList flagsOfToolkit(const Target& target) {
    if (target.isOf("nvptx"))
        return findCuda().isEmpty() ? QStringList()
                                    : QStringList{"--cuda-path=" + findCuda(), "-Wno-unknown-cuda-version"};
    const QString libraries = findRocmDeviceLibraries();
    if (findRocm().isEmpty() || libraries.isEmpty())
        return {};
    QStringList flags{"--rocm-path=" + findRocm(), "--rocm-device-lib-path=" + libraries};
    // A ROCm without the libraries for today's code objects is older than clang's removal of this macro, too.
    if (!QFile::exists(libraries + "/oclc_abi_version_600.bc"))
        flags << "-mcode-object-version=4"
              << QString("-D__AMDGCN_WAVEFRONT_SIZE=%1").arg(target.device.startsWith("gfx1") ? 32 : 64);
    return flags;
}

/// Where clang finds no CUDA, it asks for PTX 4.2, which is too old for any device of today.
QStringList flagsWithoutToolkit(const Target& target) {
    static const QRegularExpression knownToPtx78(R"(\Asm_(?!88)\d\d\z)");
    QStringList flags{"-nogpuinc", "-nogpulib"};
    if (target.isOf("nvptx") && findCuda().isEmpty())
        flags << (target.device.contains(knownToPtx78) ? "--cuda-feature=+ptx78" : "--cuda-feature=+ptx90");
    return flags;
}

Result<CompileCommand> madeUpCommand(const Job& job) {
    const Target target = TRY(targetOfBareSource(job));
    QStringList words{TRY(findDefaultClang()), "-x", target.isOf("amdgpu") ? "hip" : "cuda",
                      "--offload-arch=" + target.device, "-O3"};
    words << (job.plan.usesToolkit ? flagsOfToolkit(target) : flagsWithoutToolkit(target));
    return CompileCommand{.words = words << "--cuda-device-only" << "-S" << job.input.path,
                          .directory = job.directory};
}

CompileCommand amended(CompileCommand command, const JobOptions& options) {
    command.words << preprocessorOptions(options) << options.compilerOptions;
    if (options.debugify)
        command.words << "-g";
    return command;
}

/// The driver wants the source and the folder to exist, which those of a trace need not.
Result<std::vector<DeviceCompilation>> compilationsOf(const Input& input, CompileCommand command,
                                                      const Limits& limits) {
    const ScratchFolder scratch;
    const QString source = realPathOf(input.path);
    const QString standIn = realPathOf(scratch.filePath(input.fileName()));
    QString spelling;
    for (QString& word : command.words)
        if (!QFile::exists(source) && realPathOf(QDir(command.directory).filePath(word)) == source)
            spelling = std::exchange(word, standIn);
    if (!spelling.isEmpty())
        TRY(saveFile(standIn, input.bytes));
    if (!QFileInfo(command.directory).isDir())
        command.directory = scratch.path();

    std::vector<DeviceCompilation> all = TRY(askDriver(command, limits));
    std::erase_if(all, [&](const DeviceCompilation& each) {
        return each.source != (spelling.isEmpty() ? source : standIn);
    });
    for (DeviceCompilation& each : all)
        each.line = spelling.isEmpty() ? each.line : each.line.withSource(spelling);
    if (all.empty())
        return fail("the command does not compile " + input.path + " for a GPU",
                    "Leave out the file; the command names its source.");
    return all;
}

Target targetOf(const Cc1Line& line) {
    const Vendor* vendor = vendorOf(line.triple().section(u'-', 0, 0));
    return vendor == &intel() ? Target() : Target{.vendor = vendor, .device = line.device()};
}

/// The flags that make the command compile for the wanted device, and at the wanted level.
QStringList overridesOf(const Cc1Line& line, const QString& device, const JobOptions& options) {
    QStringList flags;
    const bool isOffloading = line.language() == "hip" || line.language() == "cuda";
    if (!device.isEmpty() && device != line.device() && device != targetOf(line).processor())
        flags << (isOffloading ? QStringList{"--no-offload-arch=all", "--offload-arch=" + device}
                               : QStringList{(targetOf(line).isOf("nvptx") ? "-march=" : "-mcpu=") + device});
    const QString level = u'O' + QString::number(options.optLevel);
    if (options.givesLevel() && level != line.level())
        flags << u'-' + level;
    return flags;
}

/// If none is for the wanted device, the first stands in.
Result<DeviceCompilation> chooseAmong(const std::vector<DeviceCompilation>& all, const QString& device) {
    QStringList devices;
    for (const DeviceCompilation& each : all) {
        if (each.line.device() == device)
            return each;
        devices << each.line.device();
    }
    for (const DeviceCompilation& each : all)
        if (targetOf(each.line).processor() == device)
            return each;
    if (all.size() > 1 && device.isEmpty())
        return fail({.cause = QString("the command compiles for %1 devices").arg(all.size()),
                     .remedy = "Pick one with --program, or with --target.",
                     .programs = devices});
    return all.front();
}

void adopt(Job& job, const DeviceCompilation& chosen) {
    const Cc1Line& line = chosen.line;
    Plan& plan = job.plan;
    plan.frontEnd = FrontEnd::Command;
    plan.cc1 = line.withoutOutputs().words();
    plan.target = targetOf(line);
    plan.triple = line.triple();
    plan.features = line.features();
    plan.optimizerKnowsDevice = !plan.target.device.isEmpty();
    plan.impliedOptions = line.llvmOptions();
    plan.ptxasOptions = chosen.ptxasOptions;
    plan.sizeLevel = line.level() == "Os" || line.level() == "Oz" ? line.level() : QString();
    job.options.keepsSizeLevel = !plan.sizeLevel.isEmpty();
    job.options.optLevel = job.options.keepsSizeLevel ? 2 : line.level().mid(1).toInt();
    job.options.ignoresRunLines = true;
    if (!line.runsPasses() && !job.options.passes)
        job.options.passes = "";
    if (line.makesCode())
        return;
    job.options.codegen = false;
    job.input.notes
        << "This command leaves IR, as with -fgpu-rdc, -flto or -emit-llvm. Its front end and its optimiser "
           "are recorded. What the linker then does, which includes making the code, is not.";
}

} // namespace

Result<> prepareCommand(JobOptions& options) {
    CompileCommand command = TRY(options.compileCommand().spelledOut());
    if (isNvcc(command)) {
        command = TRY(throughClang(command));
        if (std::exchange(options.program, {}) != "clang")
            return fail({.cause = "nvcc's passes are closed, so they cannot be recorded. clang can compile "
                                  "the same file, though to other code",
                         .remedy = "For that, add --program clang.",
                         .programs = {"clang  " + shellQuoted(command.words)}});
    }
    options.command = command.words;
    options.commandFolder = realPathOf(command.directory);
    return {};
}

Result<> planBuild(Job& job, const Limits& limits, bool triesToolkit) {
    JobOptions& options = job.options;
    const bool isMadeUp = options.command.empty();
    if (!isMadeUp)
        TRY(prepareCommand(options));
    job.input.path = QFileInfo(job.input.path).absoluteFilePath();
    job.directory = isMadeUp ? QFileInfo(job.input.path).path() : options.commandFolder;
    for (QString& folder : options.includeFolders)
        folder = QFileInfo(folder).absoluteFilePath();
    job.plan.usesToolkit = isMadeUp && triesToolkit && !flagsOfToolkit(TRY(targetOfBareSource(job))).empty();

    CompileCommand command = amended(isMadeUp ? TRY(madeUpCommand(job)) : options.compileCommand(), options);
    Result<std::vector<DeviceCompilation>> all = compilationsOf(job.input, command, limits);
    if (!all && job.plan.usesToolkit && !limits.stop.stop_requested()) // it may not know the device
        return planBuild(job, limits, /*triesToolkit=*/false);

    const Target wanted = options.target.isEmpty() ? Target() : TRY(Target::parse(options.target));
    const QString device = wanted.device.isEmpty() ? options.program : wanted.device;
    DeviceCompilation chosen = TRY(chooseAmong(TRY(std::move(all)), device));
    if (wanted.vendor != nullptr && wanted.vendor != targetOf(chosen.line).vendor)
        return fail("the command compiles for " + chosen.line.triple() + ", and not for " +
                        wanted.vendor->name,
                    "Leave out the target, or change the command.");
    const QStringList overrides = overridesOf(chosen.line, device, options);
    command.words << overrides;
    if (!overrides.empty())
        chosen = TRY(chooseAmong(TRY(compilationsOf(job.input, command, limits)), device));

    adopt(job, chosen);
    if (!std::exchange(options.program, {}).isEmpty())
        options.target = job.plan.target.toString();
    job.plan.overrides = overrides;
    job.plan.guessedDevice = isMadeUp && device.isEmpty();
    job.plan.reason = job.plan.guessedDevice ? "the device is a guess" : "";
    job.input.notes.removeIf([](const QString& note) { return note.startsWith(kMadeUpNote); });
    if (isMadeUp)
        job.input.notes << kMadeUpNote + shellQuoted(command.words.replaceInStrings(job.input.path,
                                                                                    job.input.fileName()));
    return {};
}

CompileCommand commandOf(const Job& job) {
    CompileCommand command =
        amended(job.options.command.empty() ? madeUpCommand(job).value_or(CompileCommand())
                                            : job.options.compileCommand(),
                job.options);
    command.words << job.plan.overrides;
    return command;
}

QString remedyForMissingToolkit(const Job& job) {
    if (!job.options.command.empty() || job.plan.usesToolkit)
        return {};
    if (!flagsOfToolkit(job.plan.target).empty())
        return "The installed toolkit has no libraries for " + job.plan.target.device +
               ", so its headers were left out.";
    return job.plan.target.isOf("amdgpu")
               ? "HIP's headers were not found: install libamdhip64-dev and rocm-device-libs, or set "
                 "ROCM_PATH."
               : "CUDA's headers were not found: install the CUDA toolkit, or set CUDA_PATH.";
}

Job withLineTables(Job job) {
    if (!job.isBuild()) {
        job.options.compilerOptions << "-gline-tables-only";
        return job;
    }
    job.plan.cc1 = Cc1Line(job.plan.cc1).with({"-debug-info-kind=line-tables-only"}).words();
    job.input.translation.reset();
    return job;
}

} // namespace irscope
