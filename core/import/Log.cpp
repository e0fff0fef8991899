#include "core/import/Log.h"

#include "core/Text.h"
#include "core/engine/Postmortem.h"
#include "core/import/Importer.h"

#include <QRegularExpression>

#include <set>

namespace irscope::importing {
namespace {

using protocol::UnitKind;

/// One banner, and what follows it.
struct Dump {
    enum class When : std::uint8_t { Start, Before, After, Other };

    When when = When::Other;
    std::string pass;
    std::string argument;
    std::string unit; ///< as the banner has it, if it does
    bool isOfLegacyManager = false;
    std::string_view body;
};

Dump parseBanner(std::string_view line) {
    static const QRegularExpression banner(
        R"(\A\*\*\* IR (?:Dump (Before|After)|(Deleted) After) (?:\d+-)?(.*?))"
        R"((?: omitted because no change| \(invalidated\)|( filtered out))? \*\*\*:?(?: \(function: (.*)\))?)");
    static const QRegularExpression ofNewManager(
        R"(\A((?:\(anonymous namespace\))?[\w:]+(?:<.*>)?) on (.+)\z)");
    static const QRegularExpression ofLegacyManager(R"(\A(.*) \(([^()]*)\)(?: on (.+))?\z)");
    const QRegularExpressionMatch match = banner.match(toQString(line));
    if (!match.hasMatch() || !match.captured(4).isEmpty())
        return {.when = contains(line, "IR Dump At Start") ? Dump::When::Start : Dump::When::Other};

    Dump dump{.when = match.captured(1) == "Before" ? Dump::When::Before : Dump::When::After,
              .pass = match.captured(3).toStdString(),
              .unit = match.captured(5).toStdString()};
    if (const QRegularExpressionMatch own = ofNewManager.match(match.captured(3)); own.hasMatch()) {
        dump.pass = own.captured(1).toStdString();
        dump.unit = own.captured(2).toStdString();
        return dump;
    }
    dump.isOfLegacyManager = true;
    if (const QRegularExpressionMatch own = ofLegacyManager.match(match.captured(3)); own.hasMatch()) {
        dump.pass = own.captured(1).toStdString();
        dump.argument = own.captured(2).toStdString();
        dump.unit = own.hasCaptured(3) ? own.captured(3).toStdString() : dump.unit;
    }
    return dump;
}

std::vector<Dump> dumpsIn(std::string_view log) {
    constexpr std::string_view kMark = "*** IR ";
    std::vector<Dump> dumps;
    for (std::size_t at = log.find(kMark); at != std::string_view::npos;) {
        const std::size_t end = std::min(log.find('\n', at), log.size());
        Dump dump = parseBanner(trimmed(log.substr(at, end - at)));
        at = log.find(kMark, end);
        dump.body = log.substr(
            end, (at == std::string_view::npos ? log.size() : std::max(log.rfind('\n', at), end)) - end);
        if (dump.when != Dump::When::Other)
            dumps.push_back(std::move(dump));
    }
    return dumps;
}

class LogImporter {
public:
    LogImporter(std::string_view log, const Listener& listener, const PassNamer& namesOf)
        : dumps_(dumpsIn(log)), importer_(listener),
          hasResults_(std::ranges::count(dumps_, Dump::When::After, &Dump::when) > 0),
          showsOnlyChanges_(contains(log, "*** IR Dump At Start")),
          saysItCrashed_(contains(log, "\nStack dump:") || contains(log, "\nLLVM ERROR:")) {
        std::set<std::string> seen;
        for (const Dump& dump : dumps_)
            if (!dump.isOfLegacyManager && !dump.pass.empty())
                seen.insert(dump.pass);
        const std::vector<std::string> classes(seen.begin(), seen.end());
        const std::vector<std::string> names =
            namesOf && !classes.empty() ? namesOf(classes) : std::vector<std::string>();
        for (std::size_t index = 0; index < std::min(names.size(), classes.size()); ++index)
            arguments_[classes[index]] = names[index];
    }

    Result<Ending> run(const std::stop_token& stop) {
        if (dumps_.empty())
            return fail("the log has no dump of any IR", "Make one with -print-after-all or -print-changed.");
        importer_.begin({.stage = "Input", .name = "Input", .argument = "input"});
        for (const Dump& dump : dumps_) {
            if (stop.stop_requested())
                return Ending{.kind = Ending::Kind::Cancelled};
            take(dump);
            TRY(importer_.flush());
        }
        if (saysItCrashed_)
            addCrash();
        TRY(importer_.flush(/*all=*/true));
        return Ending();
    }

private:
    /// Pipelines start with passes that change nothing. If the log shows the second doing so, so did the
    /// first.
    bool isLikelyTheInput(const Printout& first) const {
        const Printout second = dumps_.size() > 1 ? Printout::of(dumps_[1].body) : Printout();
        return first.isWhole && !second.pieces.empty() &&
               std::ranges::all_of(second.pieces, [&](const Printout::Piece& piece) {
                   return std::ranges::any_of(first.pieces, [&](const Printout::Piece& other) {
                       return other.name == piece.name &&
                              withoutReferences(other.text) == withoutReferences(piece.text);
                   });
               });
    }

    void take(const Dump& dump) {
        const Printout printout = Printout::of(dump.body);
        for (const std::string& function : printout.functions())
            functions_.insert(function);
        const bool isInput =
            &dump == dumps_.data() && (dump.when != Dump::When::After || isLikelyTheInput(printout));
        if (isInput)
            importer_.showResult(printout);
        stage_ = dump.isOfLegacyManager && dump.when != Dump::When::Start ? "CodeGen" : stage_;

        if (dump.when == Dump::When::After) {
            begin(dump, printout);
            if (&dump == dumps_.data())
                importer_.note("The log does not show what this pass was given.");
            if (!printout.pieces.empty() || !printout.loops.empty())
                importer_.showResult(printout, showsOnlyChanges_);
            return;
        }
        importer_.showState(printout, stage_);
        if (dump.when == Dump::When::Before && !hasResults_) {
            begin(dump, printout);
            importer_.awaitResult();
        }
    }

    void begin(const Dump& dump, const Printout& printout) {
        protocol::PassDeclared pass{.stage = stage_,
                                    .name = dump.pass,
                                    .argument =
                                        dump.isOfLegacyManager ? dump.argument : arguments_[dump.pass]};
        std::vector<std::string> functions;
        std::string loop;
        const std::string_view unit = dump.unit;
        if (unit.starts_with('(') && unit.ends_with(')')) {
            pass.unitKind = UnitKind::Scc;
            for (const QString& name : toQString(unit.substr(1, unit.size() - 2)).split(", "))
                functions.push_back(name.toStdString());
        } else if (unit.starts_with("loop ") && contains(unit, " in function ")) {
            pass.unitKind = UnitKind::Loop;
            functions.emplace_back(textAfter(unit, " in function "));
            loop = unit.substr(5, unit.find(" in function ") - 5);
        } else if (!printout.loops.empty() ||
                   (!unit.empty() && unit != "[module]" && !functions_.contains(dump.unit))) {
            pass.unitKind = UnitKind::Loop;
            functions = {lastFunction_.empty() && !printout.loops.empty()
                             ? importer_.functionAround(printout.loops.front())
                             : lastFunction_};
            loop = unit;
        } else if (unit != "[module]" && (!unit.empty() || !printout.isWhole)) {
            functions = unit.empty() ? printout.functions() : std::vector{dump.unit};
            const bool isMachineCode =
                std::ranges::count(printout.pieces, PartKind::MachineFunction, &Printout::Piece::kind) > 0;
            pass.unitKind = isMachineCode ? UnitKind::MachineFunction : UnitKind::Function;
        }
        lastFunction_ = functions.size() == 1 ? functions.front() : "";
        // A log does not tell places in the pipeline. A pass's Nth run on a unit stands for its Nth place.
        pass.occurrence = ++runs_[{dump.pass, functions, loop}];
        importer_.begin(std::move(pass), std::move(functions), std::move(loop));
    }

    /// A pass that has been announced and not ended is the one; else LLVM's own notes may name it.
    void addCrash() {
        const Dump& last = dumps_.back();
        const std::string_view said =
            last.body.substr(std::min({last.body.find("\nLLVM ERROR:"), last.body.find("\nPLEASE submit"),
                                       last.body.find("\nStack dump:"), last.body.size()}));
        const std::optional<Culprit> culprit = culpritIn(std::string(said));
        if (last.when == Dump::When::Before && hasResults_)
            begin(last, Printout::of(last.body));
        else if (last.when != Dump::When::Before)
            importer_.begin({.stage = stage_,
                             .name = culprit ? culprit->pass : "(the pass after the last dump)",
                             .occurrence = 1});
        importer_.note(trimmed(said));
        const std::string_view message = textAfter(said, "LLVM ERROR: ");
        importer_.markFailed(
            (message.empty() ? "the compiler crashed" : std::string(message.substr(0, message.find('\n')))) +
            " (the pass is inferred from where the log ends)");
    }

    std::vector<Dump> dumps_;
    Importer importer_;
    bool hasResults_;
    bool showsOnlyChanges_;
    bool saysItCrashed_;
    std::map<std::string, std::string> arguments_;
    std::set<std::string> functions_;
    std::string lastFunction_;
    std::string stage_ = "Optimize";
    std::map<std::tuple<std::string, std::vector<std::string>, std::string>, std::uint32_t> runs_;
};

} // namespace

Result<Ending> importLog(std::string_view log, const Listener& listener, const std::stop_token& stop,
                         const PassNamer& namesOf) {
    return LogImporter(log, listener, namesOf).run(stop);
}

} // namespace irscope::importing
