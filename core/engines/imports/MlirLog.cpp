#include "core/engines/imports/MlirLog.h"

#include "core/engines/StepSender.h"
#include "core/engines/imports/MlirModule.h"
#include "core/support/Text.h"

#include <QRegularExpression>

#include <deque>

namespace irscope::importing {
namespace {

struct MlirDump {
    bool isBefore = false;
    bool hasFailed = false;
    std::string pass;
    std::string argument;
    std::string function; ///< where the whole module is printed for a pass on one
    std::string_view body;
};

std::vector<MlirDump> mlirDumpsIn(std::string_view log) {
    static const QRegularExpression banner(
        R"(\A// -----// IR Dump (Before|After) (.+?)( Failed)?(?: \(([\w-]*)\)|: ([\w-]+).*?)?(?: \('[^']*' operation(?:: @(.*))?\))? //----- //)");
    std::vector<MlirDump> dumps;
    for (const std::string_view line : splitLines(log)) {
        const QRegularExpressionMatch match = line.starts_with("// -----// IR Dump ")
                                                  ? banner.match(toQString(line))
                                                  : QRegularExpressionMatch();
        if (!match.hasMatch())
            continue;
        if (!dumps.empty())
            dumps.back().body = dumps.back().body.substr(0, line.begin() - dumps.back().body.begin());
        dumps.push_back({.isBefore = match.captured(1) == "Before",
                         .hasFailed = match.hasCaptured(3) && !match.captured(3).isEmpty(),
                         .pass = toBytes(match.captured(2)),
                         .argument = toBytes(match.captured(4) + match.captured(5)),
                         .function = toBytes(match.captured(6)),
                         .body = log.substr(line.data() + line.size() - log.data())});
    }
    return dumps;
}

/// A print before a pass also tells what the last pass on that function did. So steps are kept until the end.
class MlirImporter {
public:
    void takeModule(std::string_view text) {
        show(prints_.read(text, /*takesAll=*/true), {.isBefore = true});
    }

    void take(const MlirDump& dump) {
        const mlir::Print print = prints_.read(dump.body);
        if (print.operation.empty())
            return;
        const std::string function = show(print, dump);
        if (dump.isBefore)
            begin(dump, function).isOpen = true;
    }

    void noteCrash(std::string_view log) {
        const std::size_t start = std::min(log.find("\nLLVM ERROR:"), log.find("\nStack dump:"));
        if (start == std::string_view::npos || steps_.empty())
            return;
        protocol::StepFinished& last =
            (steps_.back().isOpen ? steps_.back() : add("(the pass after the last dump)")).finished;
        steps_.back().isOpen = false;
        last.status = protocol::Status::Crashed;
        last.log = {.failure = "the compiler crashed (the pass is inferred from where the log ends)",
                    .output = std::string(log.substr(start + 1))};
    }

    Result<> send(const Listener& listener) {
        if (steps_.empty())
            return fail("this has no MLIR that irscope can read",
                        "Make a log with -mlir-print-ir-after-all, and keep all of standard error.");
        if (steps_.back().isOpen)
            steps_.back().finished.log.output = "The log ends before it shows what this pass did.\n";
        for (StepSender sender(listener); !steps_.empty(); steps_.pop_front()) {
            Step& step = steps_.front();
            TRY(sender.send(protocol::withKindsByName(std::move(step.pass)), std::move(step.started),
                            std::move(step.finished)));
        }
        return {};
    }

private:
    struct Step {
        protocol::PassDeclared pass;
        protocol::StepStarted started;
        protocol::StepFinished finished;
        bool isOpen = false; ///< no print has come after it yet
    };

    Step& add(const std::string& name) {
        const bool isInput = steps_.empty();
        return steps_.emplace_back(Step{.pass = {.stage = isInput ? "Input" : "Passes",
                                                 .name = isInput ? "Input" : name,
                                                 .argument = isInput ? "input" : ""}});
    }

    /// `printed` is the function that its print is of.
    Step& begin(const MlirDump& dump, const std::string& printed) {
        Step& step = add(dump.pass);
        step.pass.argument = dump.argument;
        if (const std::string& function = printed.empty() ? dump.function : printed; !function.empty()) {
            step.pass.unitKind = protocol::UnitKind::Function;
            step.started.functions = {function};
        }
        // A log does not tell places in the pipeline. Each run on a unit stands for the pass's next place.
        std::map<std::string, std::uint32_t>& runs = runs_[step.pass.key()];
        std::uint32_t& own = runs[step.started.functions.empty() ? "" : step.started.functions.front()];
        for (const auto& [function, count] : runs)
            if (function.empty() || step.started.functions.empty())
                own = std::max(own, count);
            else
                break;
        step.pass.occurrence = ++own;
        if (printed.empty())
            lastOn_.clear();
        lastOn_[printed] = steps_.size() - 1;
        return step;
    }

    static void give(Step& step, protocol::Change change) {
        step.finished.changes.push_back(std::move(change));
    }

    /// Gives each change to the pass that last ran on its part, if no print has come after that.
    void giveToEarlierSteps(std::vector<protocol::Change> changes) {
        Step* interlude = nullptr;
        for (protocol::Change& change : changes) {
            auto last = lastOn_.find(change.name);
            last = last != lastOn_.end() ? last : lastOn_.find({});
            if (last != lastOn_.end() && steps_[last->second].isOpen)
                give(steps_[last->second], std::move(change));
            else
                give(*(interlude = interlude != nullptr ? interlude : &add(protocol::kBetweenPasses)),
                     std::move(change));
        }
    }

    /// Returns the function that the print is of, if any.
    std::string show(const mlir::Print& print, const MlirDump& dump) {
        if (print.operation.empty())
            return {};
        auto [changes, function, isUnseen] = module_.take(print);
        const bool endsLastStep =
            !dump.isBefore && !steps_.empty() && steps_.back().isOpen && steps_.back().pass.name == dump.pass;
        if (isUnseen && !endsLastStep && (steps_.empty() || !function.empty() || !dump.isBefore))
            add("(first seen in the log)").finished.changes = std::exchange(changes, {});
        if (dump.isBefore) {
            giveToEarlierSteps(std::move(changes));
            return function;
        }
        Step& step = endsLastStep ? steps_.back() : begin(dump, function);
        step.isOpen = false;
        for (protocol::Change& change : changes)
            give(step, std::move(change));
        if (isUnseen && !endsLastStep)
            step.finished.log.output =
                "The log does not show what this pass was given, and so not what it did.\n";
        if (dump.hasFailed) {
            step.finished.status = protocol::Status::Error;
            step.finished.log.failure = "the pass failed";
        }
        return function;
    }

    mlir::Prints prints_;
    MlirModule module_;
    std::deque<Step> steps_;
    std::map<std::string, std::size_t> lastOn_; ///< by function; the empty name stands for all others
    std::map<std::string, std::map<std::string, std::uint32_t>>
        runs_; ///< the last place of each pass, by function
};

} // namespace

Result<Ending> importMlirLog(std::string_view log, const Listener& listener, const std::stop_token& stop) {
    MlirImporter importer;
    const std::vector<MlirDump> dumps = mlirDumpsIn(log);
    if (dumps.empty())
        importer.takeModule(log);
    for (const MlirDump& dump : dumps) {
        if (stop.stop_requested())
            return Ending{.kind = Ending::Kind::Cancelled};
        importer.take(dump);
    }
    importer.noteCrash(log);
    return importer.send(listener).map([] { return Ending(); });
}

} // namespace irscope::importing
