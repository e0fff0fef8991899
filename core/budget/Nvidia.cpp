// The budget and the occupancy of a kernel for NVIDIA. Neither LLVM nor ptxas tells a device's limits, so
// they are a table here, of the figures in NVIDIA's programming guide.
#include "core/budget/Vendors.h"
#include "core/engines/Registry.h"

#include <QRegularExpression>

namespace irscope::budget {
namespace {

struct Multiprocessor {
    int version; ///< 80 for sm_80
    int warps;
    int blocks;
    int sharedKb;
};

// clang-format off
constexpr auto kMultiprocessors = std::to_array<Multiprocessor>({
    {50, 64, 32, 64},  {52, 64, 32, 96},  {53, 64, 32, 64},  {60, 64, 32, 64},  {61, 64, 32, 96},  {62, 64, 32, 64},
    {70, 64, 32, 96},  {72, 64, 32, 96},  {75, 32, 16, 64},  {80, 64, 32, 164}, {86, 48, 16, 100}, {87, 48, 16, 164},
    {89, 48, 24, 100}, {90, 64, 32, 228}, {100, 64, 32, 228}, {103, 64, 32, 228}, {110, 48, 24, 228},
    {120, 48, 24, 100}, {121, 48, 24, 100},
});
// clang-format on

constexpr int kWarp = 32;
constexpr int kPartitions = 4;
constexpr int kRegistersOfLane = 512; ///< in one partition of a multiprocessor
constexpr int kRegisterGranule = 8;
constexpr int kMostRegisters = 255;
constexpr int kLargestBlock = 1024;

int roundedUp(int number, int granule) {
    return (number + granule - 1) / granule * granule;
}

/// The product of a directive's numbers; 0 if the kernel has none.
int directiveIn(const QString& ptx, const char* name) {
    const QRegularExpressionMatch match =
        QRegularExpression(QString(R"(\.%1\s+([\d, ]+))").arg(name)).match(ptx);
    int product = match.hasMatch() ? 1 : 0;
    for (const QString& number : match.captured(1).split(u',', Qt::SkipEmptyParts))
        product *= std::clamp(number.toInt(), 1, kLargestBlock);
    return std::min(product, kLargestBlock);
}

int warpsWith(int registers) {
    return kRegistersOfLane / roundedUp(std::max(registers, 1), kRegisterGranule) * kPartitions;
}

int registersFor(int warps) {
    return std::min(kRegistersOfLane / (roundedUp(warps, kPartitions) / kPartitions) / kRegisterGranule *
                        kRegisterGranule,
                    kMostRegisters);
}

QString explainBudget(const Job& job, const Subject& kernel, int block) {
    static const QRegularExpression option(R"(maxrregcount[= ](\d+))");
    const int blocks = std::max(directiveIn(kernel.listing, "minnctapersm"), 1);
    const int asked = directiveIn(kernel.listing, "maxnreg");
    const int byOption = option.match(job.plan.ptxasOptions.join(u' ')).captured(1).toInt();
    qlonglong& budget = kernel.report.figures["registerBudget"];
    if (block == 0 || asked > 0) {
        budget = asked > 0 ? asked : byOption > 0 ? byOption : kMostRegisters;
        return QString(asked > 0 ? "The kernel's maxnreg leaves each thread %1 registers."
                       : byOption > 0
                           ? "The command's maxrregcount leaves each thread %1 registers."
                           : "The kernel has no launch bound, so each thread may have all %1 registers.")
            .arg(budget);
    }
    budget = registersFor(blocks * roundedUp(block, kWarp) / kWarp);
    return QString("By its launch bound, %1 of %2 threads must fit on a multiprocessor, which leaves each "
                   "thread %3 registers.")
        .arg(blocks == 1 ? "a block" : QString("%1 blocks").arg(blocks))
        .arg(block)
        .arg(budget);
}

/// Without a size of block, only the registers can be judged.
QString explainOccupancy(KernelReport& report, const Multiprocessor& device, int block, int registers) {
    const int warpsOfBlock = std::max(roundedUp(block, kWarp) / kWarp, 1);
    const auto inWholeBlocks = [&](int warps) {
        return std::min(warps, device.warps) / warpsOfBlock * warpsOfBlock;
    };
    const int reserved = device.version >= 80 ? 1024 : 0;
    const auto shared = static_cast<int>(report.figure("localMemoryBytes").value_or(0));
    const int byBlocks = block > 0 ? inWholeBlocks(device.blocks * warpsOfBlock) : device.warps;
    const int byMemory =
        block > 0 && shared > 0
            ? inWholeBlocks(device.sharedKb * 1024 / roundedUp(shared + reserved, reserved > 0 ? 128 : 256) *
                            warpsOfBlock)
            : device.warps;
    const int warps = std::min({inWholeBlocks(warpsWith(registers)), byBlocks, byMemory});
    report.figures["occupancy"] = warps;
    report.figures["maxOccupancy"] = device.warps;
    report.limiter = warps == device.warps ? "none"
                     : warps == byBlocks   ? "work-group-size"
                     : warps == byMemory   ? "local-memory"
                                           : "registers";

    QString sentence =
        QString("A multiprocessor holds %1 of its warps, of at most %2").arg(warps).arg(device.warps) +
        (block > 0 ? "." : ", or fewer if the size of its blocks or their shared memory forbids.");
    const int next = registersFor(warps + warpsOfBlock);
    const int nextShared = device.sharedKb * 1024 / (warps / warpsOfBlock + 1) / 256 * 256 - reserved;
    if (report.limiter == "registers")
        sentence +=
            QString(" The next level needs at most %1 registers (%2 fewer).").arg(next).arg(registers - next);
    else if (report.limiter == "local-memory")
        sentence += QString(" The next level needs at most %1 B of shared memory (%2 fewer).")
                        .arg(nextShared)
                        .arg(shared - nextShared);
    else if (report.limiter == "work-group-size")
        sentence += " The next level needs another size of block.";
    return sentence;
}

} // namespace

void explainForNvidia(const Job& job, const Subject& kernel) {
    static const QRegularExpression digits(R"(\d+)");
    KernelReport& report = kernel.report;
    const int required = directiveIn(kernel.listing, "reqntid");
    const int block = required > 0 ? required : directiveIn(kernel.listing, "maxntid");
    report.explanation = {explainBudget(job, kernel, block)};

    const auto registers = static_cast<int>(report.figure("registers").value_or(0));
    const auto* device = std::ranges::find(
        kMultiprocessors, digits.match(job.plan.target.device).captured().toInt(), &Multiprocessor::version);
    if (registers == 0 || device == kMultiprocessors.end()) {
        report.explanation << (registers == 0 ? "Only NVIDIA's ptxas knows how many it takes."
                                              : "irscope does not know the limits of this device.");
        return;
    }
    report.explanation << explainOccupancy(report, *device, block, registers);

    // A small bound gives a thread more registers, and a large one makes ptxas do with fewer.
    const int forMoreWarps = (warpsWith(registers) + kPartitions) * kWarp;
    if (required > 0 || !capabilitiesOf(job).replays)
        return;
    if (report.spills() && block > 256)
        report.experiments.push_back(withLaunchBound(job, 256));
    else if (!report.spills() && block == 0 && report.limiter == "registers" && forMoreWarps <= kLargestBlock)
        report.experiments.push_back(withLaunchBound(job, forMoreWarps));
}

} // namespace irscope::budget
