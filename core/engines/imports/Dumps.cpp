#include "core/engines/imports/Dumps.h"

#include "core/engines/imports/DumpOrder.h"
#include "core/engines/imports/DumpedKernels.h"
#include "core/engines/imports/Importer.h"
#include "core/support/Text.h"

namespace irscope::importing {
namespace {

class DumpsImporter {
public:
    DumpsImporter(const DumpFolder& folder, const Input& input, const Listener& listener,
                  const DumpsOptions& options)
        : folder_(folder), input_(input), listener_(listener), options_(options), importer_(listener),
          boundaries_(boundariesIn(folder)), dumps_(modulesIn(folder)) {}

    Result<Ending> run() {
        TRY(sendListings(folder_, std::nullopt, listener_));
        const std::string source = input_.isLlvm() ? "" : input_.readableText();
        if (!source.empty() || dumps_.empty() || dumps_.front().stage != "Input") {
            begin("Input", "Input", protocol::UnitKind::None);
            importer_.showSource(toBytes(input_.fileName()),
                                 source.empty() ? "The dumps do not hold the input.\n" : source);
        }
        const bool hasResults = std::ranges::any_of(
            dumps_, [](const ModuleDump& dump) { return !dump.isBefore && dump.stage != "Input"; });
        for (const ModuleDump& dump : dumps_) {
            if (options_.stop.stop_requested())
                return Ending{.kind = Ending::Kind::Cancelled};
            take(dump, hasResults);
            TRY(importer_.flush());
        }
        for (const PassReference& skip : std::vector(skips_))
            showSkippedBefore(skip.pass);
        if (const QStringList kernels = kernelsOfDiscardedRetry(folder_); !kernels.empty()) {
            begin(stage_, "(retry discarded)", protocol::UnitKind::None);
            importer_.note(toBytes("The retry was no better, so the program has the first try's code for " +
                                   kernels.join(", ") + u'.'));
        }
        const std::optional<Ending> death = options_.ending.value_or(inferDeath());
        if (death && (dumps_.empty() || !dumps_.back().isBefore || hasResults))
            begin(stage_, !dumps_.empty() && dumps_.back().isBefore ? dumps_.back().pass
                                                                    : "(the pass after the last dump)");
        if (death) {
            importer_.note(death->log.output);
            importer_.markFailed(death->log.failure + " (the pass is inferred from where the dumps end)",
                                 death->status);
        }
        TRY(importer_.flush(/*all=*/true));
        return Ending();
    }

private:
    void begin(const QString& stage, const QString& name,
               protocol::UnitKind kind = protocol::UnitKind::Module) {
        importer_.begin({.stage = stage.toStdString(),
                         .name = name.toStdString(),
                         .argument = occurrences_.empty() ? "input" : "",
                         .occurrence = ++occurrences_[name],
                         .unitKind = kind});
    }

    /// A pass that was left out has no dump. Its step comes before its next run, or else before the first
    /// pass.
    void showSkippedBefore(const QString& pass) {
        for (auto skip = skips_.begin(); skip != skips_.end();) {
            if (skip->occurrence != 0 &&
                (skip->pass != pass || std::cmp_not_equal(skip->occurrence, occurrences_[pass] + 1))) {
                ++skip;
                continue;
            }
            begin(stage_, skip->pass);
            importer_.markFailed({}, protocol::Status::Skipped);
            skips_.erase(skip);
            skip = skips_.begin();
        }
    }

    void take(const ModuleDump& dump, bool hasResults) {
        const bool startsOver = dump.name.retry > retries_ ||
                                (hasGeneratedCode_ && (dump.stage == "Unify" || dump.stage == "OPT"));
        retries_ = std::max(dump.name.retry, retries_ + (startsOver ? 1 : 0));
        hasGeneratedCode_ = dump.stage == "CG" || (hasGeneratedCode_ && !startsOver);
        stage_ = (retries_ > 0 && dump.stage == "Input" ? "Unify" : dump.stage) +
                 (retries_ == 0   ? QString()
                  : retries_ == 1 ? " (retry)"
                                  : QString(" (retry %1)").arg(retries_));

        const std::string text = folder_.read(dump.name);
        Printout printout = Printout::of(text);
        printout.isWhole &= text.ends_with('\n') && (!printout.definitions.empty() ||
                                                     &dump != &dumps_.back() || &dump == dumps_.data());
        if (dump.isBefore || dump.isBetweenPasses) {
            importer_.showState(printout, stage_.toStdString());
            if (dump.isBefore && !hasResults) {
                begin(stage_, dump.pass);
                importer_.awaitResult();
            }
            return;
        }
        if (dump.stage != "Input")
            showSkippedBefore(dump.pass);
        begin(stage_, occurrences_.empty()  ? "Input"
                      : dump.isReload       ? "Reload for retry"
                      : dump.pass.isEmpty() ? "IGC's reader"
                                            : dump.pass);
        if (&dump > dumps_.data() && (&dump)[-1].isBetweenPasses &&
            (&dump)[-1].name.subject == "beforeUnification")
            importer_.note("Since the last dump, IGC has also set the data layout and its options. That "
                           "shows here too.");
        if (startsOver && !dump.isReload)
            importer_.note(
                "For a retry, IGC went back to an earlier state of the module. That shows here too.");
        importer_.showResult(printout);
    }

    /// The dumps start at the start, and stop before the end.
    std::optional<Ending> inferDeath() const {
        const auto has = [&](const char* stage) {
            return std::ranges::any_of(boundaries_, [&](const ModuleDump& each) {
                return each.stage.endsWith(stage) && each.name.retry == retries_;
            });
        };
        const bool hasProgram = std::ranges::any_of(folder_.files(), [](const DumpName& name) {
            return name.suffix == "progbin" || name.suffix == "zeinfo";
        });
        const bool hasAssembly = std::ranges::count(folder_.files(), "asm", &DumpName::suffix) > 0;
        if (hasProgram || has("CG") || has("CodeGen") || (hasAssembly && occurrences_.contains("EmitPass")) ||
            (hasAssembly && dumps_.size() <= boundaries_.size()) ||
            (!dumps_.empty() && !has("Input") && !has("Adapt") && dumps_.front().order > 1))
            return std::nullopt;
        return Ending{.kind = Ending::Kind::Died,
                      .status = protocol::Status::Crashed,
                      .log = {.failure = "the compiler did not finish"}};
    }

    const DumpFolder& folder_;
    const Input& input_;
    const Listener& listener_;
    const DumpsOptions& options_;
    Importer importer_;
    std::vector<ModuleDump> boundaries_;
    std::vector<ModuleDump> dumps_;
    std::map<QString, std::uint32_t> occurrences_;
    std::vector<PassReference> skips_ = options_.skips;
    QString stage_ = "Input";
    int retries_ = 0;
    bool hasGeneratedCode_ = false;
};

} // namespace

Result<Ending> importDumps(const DumpFolder& folder, const Input& input, const Listener& listener,
                           const DumpsOptions& options) {
    return DumpsImporter(folder, input, listener, options).run();
}

} // namespace irscope::importing
