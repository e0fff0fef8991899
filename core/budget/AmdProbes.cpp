#include "core/budget/AmdProbes.h"

#include "core/assembly/Statistics.h"
#include "core/engines/Planner.h"
#include "core/engines/Registry.h"
#include "core/replay/Recording.h"
#include "core/support/ScratchFolder.h"

namespace irscope::budget {
namespace {

QString kernelFor(const Probe& probe, std::size_t number) {
    const QString name = "probe" + QString::number(number);
    QString text;
    QString body = probe.lastRegister.isEmpty()
                       ? ""
                       : R"(call void asm sideeffect "", "~{)" + probe.lastRegister + "}\"()\n";
    if (probe.localMemoryBytes > 0) {
        text = QString("@%1.memory = internal addrspace(3) global [%2 x i8] undef\n")
                   .arg(name)
                   .arg(probe.localMemoryBytes);
        body += "store volatile i8 0, ptr addrspace(3) @" + name + ".memory\n";
    }
    return text + "define amdgpu_kernel void @" + name + "() " + probe.attributes + " {\n" + body +
           "ret void\n}\n";
}

} // namespace

Result<bool> Probes::compile() {
    std::vector<ProbeResult*> open;
    QString module = "target triple = \"amdgcn-amd-amdhsa\"\n";
    for (auto& [probe, result] : results_) {
        if (result.occupancy != 0)
            continue;
        module += kernelFor(probe, open.size());
        open.push_back(&result);
    }
    if (open.empty())
        return false;

    const Engine& compiler = compilerOf(job_);
    const JobOptions options{
        .target = job_.plan.target.toString(),
        .optLevel = 0,
        .passes = "",
        .ignoresRunLines = true,
        .engine = compiler.isInstalled() && compiler.capabilities().replays ? compiler.id() : QString()};
    const Job job = TRY(
        planJob({.path = "probes.ll", .format = Format::LlvmText, .bytes = toBytes(module)}, options, stop_));
    const ScratchFolder folder;
    TRY(folder.check());
    const Trace trial = TRY(Trace::open(
        TRY(record(job, folder.filePath("probes.irscope"), {.stop = stop_, .omission = protocol::Omission()}))
            .file));
    if (!hasAssembly(trial))
        return fail(explainMissingAssembly(trial));

    for (KernelStatistics& kernel : TRY(statisticsOf(trial, /*usePtxas=*/false, stop_))) {
        const std::string budgets =
            TRY(trial.artifact(toString(ListingKind::Figures), kernel.kernel)).value_or(Artifact()).text;
        const auto budgetOf = [&](const std::string& registers) {
            return toQString(textAfter(budgets, registers + " budget ")).section(u'\n', 0, 0).toInt();
        };
        *open.at(kernel.kernel.sliced(5).toULongLong()) = {
            .occupancy = static_cast<int>(kernel.figures["occupancy"]),
            .scalarRegisters = static_cast<int>(kernel.figures["scalarRegisters"]),
            .vectorBudget = budgetOf("VGPR"),
            .scalarBudget = budgetOf("SGPR"),
            .accumulationBudget = budgetOf("AGPR")};
    }
    if (std::ranges::any_of(open, [](const ProbeResult* each) { return each->occupancy == 0; }))
        return fail("the compiler reports no occupancy");
    return true;
}

} // namespace irscope::budget
