#include "core/engines/ocloc/Installation.h"

#include "core/support/Files.h"
#include "core/support/LlvmTools.h"
#include "core/support/NearestName.h"
#include "core/support/ScratchFolder.h"
#include "core/support/Text.h"

#include <QDir>
#include <QRegularExpression>

namespace irscope {
namespace {

constexpr int kLlvmOfTypedIgc = 14;
constexpr int kLlvmOfOpaqueIgc = 16;

/// ocloc's help lists the devices, from the oldest, and then the families.
QStringList namesInHelp(const QString& help) {
    static const QRegularExpression list(R"(<device_type> can be: (.*))");
    QStringList names;
    for (const QRegularExpressionMatch& match : list.globalMatch(help))
        names << match.captured(1).trimmed().split(", ").filter(QRegularExpression(R"(\A\S+\z)"));
    return names;
}

bool isFamily(const QString& name) {
    return name != "xe_hp_sdv" && (name.startsWith("xe") || name.startsWith("gen"));
}

} // namespace

/// What it prints, and then what it writes into the files of a query.
Result<QString> OclocInstallation::answerTo(const QStringList& arguments) const {
    const ScratchFolder folder;
    TRY(folder.check());
    const Captured run = TRY(captureProgram(
        {.program = program_, .arguments = arguments, .directory = folder.path(), .limits = limits_}));
    if (run.exit.wasStopped())
        return fail(program_ + u' ' + run.exit.describe());
    std::string written;
    for (const QFileInfo& file : QDir(folder.path()).entryInfoList(QDir::Files))
        written += contentOf(file.filePath());
    return toQString(arguments.front() == "query" ? written : run.output).remove(QChar(0)).trimmed();
}

Result<QString> OclocInstallation::version() const {
    return answerTo({"query", "OCL_DRIVER_VERSION"});
}

Result<QStringList> OclocInstallation::devices() const {
    static const QRegularExpression stepping(R"(-[a-c]\d\w?(-vg)?\z)");
    QStringList names = namesInHelp(TRY(answerTo({"compile", "--help"})));
    names.removeIf([](const QString& name) { return isFamily(name) || name.contains(stepping); });
    if (names.empty())
        return fail(program_ + " names no devices",
                    "Check that it is Intel's ocloc, and that it finds its libraries.");
    return names;
}

Result<QString> OclocInstallation::singleDevice(const QString& name) const {
    static const QRegularExpression number(R"(\A(0x[0-9a-fA-F]+|[\d.]+)\z)");
    const QStringList known = namesInHelp(TRY(answerTo({"compile", "--help"})));
    if (known.empty() || name.contains(number) || (known.contains(name) && !isFamily(name)))
        return name;
    const auto idsOf = [&](const QString& each) {
        return answerTo({"ids", each})
            .value_or(QString())
            .split(u'\n')
            .filter(QRegularExpression(R"(\A\d+\.\d+\.\d+\z)"));
    };
    const QStringList members = known.contains(name) ? idsOf(name) : QStringList();
    const QStringList all = TRY(devices());
    // Current releases tell the ids of all devices at once, as major, minor and revision in 10, 8 and 14
    // bits.
    const QString table = members.empty() ? QString() : TRY(answerTo({"query", "SUPPORTED_DEVICES"}));
    for (const QString& device : members.empty() ? QStringList() : all) {
        const uint bits = table.section(u' ' + device + ": ", 1, 1).section(u'\n', 0, 0).toUInt(nullptr, 0);
        if (members.contains(
                bits != 0 ? QString("%1.%2.%3").arg(bits >> 22).arg(bits >> 14 & 0xff).arg(bits & 0x3fff)
                          : idsOf(device).value(0)))
            return device;
    }
    return fail(program_ + " knows no device '" + name + u'\'',
                didYouMean(name, all) + " `irscope doctor` lists the devices of each engine.");
}

bool OclocInstallation::readsOpaquePointers(const Input& module, const QString& device) const {
    const ScratchFolder folder;
    const auto succeeds = [&](const QString& program, const QStringList& arguments,
                              const std::string& input) {
        const Result<Exit> exit = runProgram({.program = program,
                                              .arguments = arguments,
                                              .directory = folder.path(),
                                              .inputBytes = input,
                                              .limits = limits_});
        return exit && exit->succeeded();
    };
    const QString opt = findLlvmTool("opt", kLlvmOfOpaqueIgc).value_or(QString());
    return succeeds(opt, {"-disable-output"}, module.bytes) &&
           succeeds(opt, {"-o", "probe.bc"},
                    "target triple = \"spir64\"\ndefine spir_kernel void @k(ptr addrspace(1) %p) {\n  ret "
                    "void\n}\n") &&
           succeeds(program_, {"compile", "-file", "probe.bc", "-llvm_input", "-device", device}, {});
}

int llvmForOcloc(const Job& job) {
    return job.plan.typedPointers ? kLlvmOfTypedIgc : kLlvmOfOpaqueIgc;
}

} // namespace irscope
