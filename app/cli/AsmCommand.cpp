// irscope asm
#include "app/cli/Output.h"
#include "core/budget/KernelReport.h"
#include "core/budget/Trial.h"
#include "core/compare/SelfCheck.h"
#include "core/ir/names/Lookup.h"
#include "core/replay/Replay.h"
#include "core/support/Text.h"
#include "core/trace/StepNames.h"

#include <QJsonArray>
#include <QJsonObject>

namespace irscope::cli {
namespace {

class AsmCommand final : public Command {
public:
    Summary summary() const override {
        return {.name = "asm",
                .purpose = "Print the assembly, as the compiler wrote it",
                .example = "irscope asm blur.irscope --kernel blur --kind visa"};
    }

    void declare(Syntax& syntax) override {
        syntax.required("TRACE", path_, kTraceHelp);
        syntax.optional("--kernel", kernel_, "only this kernel; any unambiguous part of its name will do");
        syntax.optional("--kind", kind_, "isa, visa, ptx, sass or spirv; default: the target's final code");
        syntax.flag("--stats", statistics_, "print each kernel's figures instead");
        syntax.flag("--try", tries_,
                    "with --stats: compile with each budget that is suggested, and report what that does");
        syntax.flag("--original", original_,
                    "print what the JIT, or the plain build command, made of the input instead");
        syntax.flag("--difference", difference_,
                    "print a diff from those instructions to the recorded ones instead");
        syntax.flag("--json", json_, kJsonHelp);
        trust_.declare(syntax);
    }

    Result<ExitStatus> execute() override {
        const Trace trace = TRY(Trace::open(path_));
        replay_.permit = trust_.permitFor(trace);
        if (!hasAssembly(trace)) {
            printError(explainMissingAssembly(trace));
            return trace.timeline().failedStep() ? CompilerFailed : WrongUse;
        }
        if (original_ || difference_)
            return printOriginal(trace);
        const ListingKind kind = TRY(parseListingKind(trace.job(), kind_));
        if (kind == ListingKind::Visa)
            TRY(AssemblyLinks().fetch(trace, replay_));

        if (kind == ListingKind::Sass)
            TRY(Sass().fetch(trace, replay_));
        if (!kernel_.isEmpty())
            kernel_ = TRY(findKernel(trace, kind));
        const Artifact listing = TRY(listingOf(trace, kind, kernel_));
        if (statistics_ || tries_)
            return printStatistics(trace, kind == ListingKind::Sass ? std::optional(kind) : std::nullopt);
        printWarning(listing.warning);
        if (!json_) {
            print(listing.text);
            return Success;
        }
        QJsonArray kernels;
        for (const Artifact& each :
             kernel_.isEmpty() ? TRY(listingsByKernel(trace, kind)) : std::vector{listing})
            kernels.append(
                QJsonObject{{"kernel", each.name}, {"kind", each.kind}, {"text", toQString(each.text)}});
        print(QJsonDocument(kernels));
        return Success;
    }

private:
    Result<ExitStatus> printOriginal(const Trace& trace) const {
        TRY(PlainAssembly().fetch(trace, replay_));
        const std::optional<SelfCheck> check = TRY(selfCheckOf(trace));
        if (!check)
            return fail("this run has no other assembly for its device to compare with",
                        "A build command has, and so has a folder of Triton or XLA.");
        const std::string text = original_ ? TRY(originalAssemblyOf(trace)).value_or("") : check->difference;
        if (json_)
            print(QJsonDocument(QJsonObject{{"verdict", check->verdict}, {"text", toQString(text)}}));
        else if (original_)
            print(text);
        else
            printDiff(text);
        printNote(check->verdict);
        return Success;
    }

    Result<QString> findKernel(const Trace& trace, ListingKind kind) const {
        QStringList symbols;
        for (const Artifact& listing : TRY(listingsByKernel(trace, kind)))
            symbols << listing.name;
        return findSymbol(kernel_, symbols, *shortNamesOf(trace.timeline()), "the assembly has no kernel");
    }

    Result<ExitStatus> printStatistics(const Trace& trace, std::optional<ListingKind> counted) const {
        QJsonArray kernels;
        ExperimentRunner runner(trace, replay_);
        for (const KernelReport& kernel : TRY(reportsOf(trace, /*runsTools=*/true, {}, counted))) {
            if (!kernel_.isEmpty() && kernel.kernel != kernel_)
                continue;
            if (kernels.empty())
                printWarning(kernel.note);
            QJsonObject mix;
            for (const auto& [name, count] : kernel.mix)
                mix.insert(name, count);
            QJsonObject json{{"kernel", kernel.kernel},
                             {"instructions", kernel.instructions},
                             {"mix", mix},
                             {"spills", kernel.spills()},
                             {"spillInstructions", kernel.spillInstructions}};
            for (const auto& [name, value] : kernel.figures)
                json.insert(name, value);
            QJsonObject ofDriver;
            for (const auto& [name, value] : kernel.ofDriver)
                ofDriver.insert(name, value);
            if (!ofDriver.empty())
                json["driver"] = ofDriver;
            const QString advice = tries_ ? TRY(runner.measureFor(kernel)) : kernel.advice();
            if (kernel.isKernel) {
                json["explanation"] = kernel.explanation.join(u' ');
                json["advice"] = advice;
            }
            if (!kernel.limiter.isEmpty())
                json["limiter"] = kernel.limiter;
            kernels.append(json);
            if (!json_)
                printReport((*shortNamesOf(trace.timeline()))(kernel.kernel), kernel, advice);
        }
        if (json_)
            print(QJsonDocument(kernels));
        return Success;
    }

    static void printReport(const QString& name, const KernelReport& kernel, const QString& advice) {
        printLine(name + ": " + kernel.phrases().join(", ") + "\n  " + kernel.describeMix());
        QStringList findings;
        for (const auto& [figure, phrase] : {std::pair("peakLiveRegisters", "at most %1 registers live"),
                                             {"peakVirtualRegisters", "at most %1 virtual registers live"},
                                             {"registerBudget", "a budget of %1"},
                                             {"spillInstructionsInLoops", "%1 spill instructions in loops"}})
            if (const std::optional<qlonglong> value = kernel.figure(figure))
                findings << QString(phrase).arg(*value);
        if (!kernel.limiter.isEmpty())
            findings << "occupancy limited by " + kernel.describeLimiter();
        for (const QString& line :
             QStringList{findings.join(", ")} + kernel.explanation + advice.split(u'\n'))
            if (!line.isEmpty())
                printLine("  " + line);
    }

    QString path_;
    QString kernel_;
    QString kind_;
    bool statistics_ = false;
    bool tries_ = false;
    bool original_ = false;
    bool difference_ = false;
    bool json_ = false;
    ReplayOptions replay_;
    Trust trust_;
};

} // namespace

std::unique_ptr<Command> asmCommand() {
    return std::make_unique<AsmCommand>();
}

} // namespace irscope::cli
