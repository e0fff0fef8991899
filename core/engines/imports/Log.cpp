#include "core/engines/imports/Log.h"

#include "core/engines/imports/ChangeDiffs.h"
#include "core/engines/imports/Importer.h"
#include "core/support/Postmortem.h"
#include "core/support/Text.h"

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
    bool announcesIr = false; ///< the banner does not say that it is omitted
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
              .unit = toBytes(match.captured(5)),
              .announcesIr = !match.hasCaptured(2) && !contains(line, " omitted because no change") &&
                             !contains(line, " (invalidated)")};
    if (const QRegularExpressionMatch own = ofNewManager.match(match.captured(3)); own.hasMatch()) {
        dump.pass = own.captured(1).toStdString();
        dump.unit = toBytes(own.captured(2));
        return dump;
    }
    dump.isOfLegacyManager = true;
    if (const QRegularExpressionMatch own = ofLegacyManager.match(match.captured(3)); own.hasMatch()) {
        dump.pass = own.captured(1).toStdString();
        dump.argument = own.captured(2).toStdString();
        dump.unit = own.hasCaptured(3) ? toBytes(own.captured(3)) : dump.unit;
    }
    return dump;
}

std::vector<Dump> dumpsIn(std::string_view log) {
    constexpr std::string_view kMark = "*** IR ";
    std::vector<Dump> dumps;
    for (std::size_t at = log.find(kMark); at != std::string_view::npos;) {
        std::size_t end = std::min(log.find('\n', at), log.size());
        // After a pass on the call graph, the legacy manager prints on in the banner's own line.
        for (const char* start : {"***; ", "***define ", "***declare "})
            if (const std::size_t close = log.substr(at, end - at).find(start);
                close != std::string_view::npos)
                end = at + close + 3;
        Dump dump = parseBanner(trimmed(log.substr(at, end - at)));
        at = log.find(kMark, end);
        while (at != std::string_view::npos &&
               log.substr(at).starts_with("*** IR for function ")) // part of a diff
            at = log.find(kMark, at + 1);
        dump.body = log.substr(
            end, (at == std::string_view::npos ? log.size() : std::max(log.rfind('\n', at), end)) - end);
        if (dump.when != Dump::When::Other)
            dumps.push_back(std::move(dump));
    }
    return dumps;
}

/// The one function that a dump is of, if its banner says so.
std::string functionOf(const Dump& dump) {
    if (dump.unit.starts_with("loop ") || dump.unit.starts_with("Loop at depth "))
        return std::string(textAfter(dump.unit, " in function "));
    return dump.unit.starts_with('(') || dump.unit == "[module]" ? "" : dump.unit;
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
        if (std::ranges::any_of(dumps_, isDiff))
            identifyFunctionsOfDiffs();
    }

    Result<Ending> run(const std::stop_token& stop) {
        if (dumps_.empty())
            return fail("the log has no dump of any IR", "Make one with -print-after-all or -print-changed.");
        TRY(checkReadable());
        importer_.begin({.stage = "Input", .name = "Input", .argument = "input"});
        if (std::ranges::any_of(dumps_, isDiff))
            importer_.note(
                "A log of diffs shows only the bodies of functions. Signatures, attributes and globals are "
                "those of its start, if it has them at all.");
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
    static bool isDiff(const Dump& dump) { return dump.announcesIr && ChangeDiffs::isDiff(dump.body); }

    void identifyFunctionsOfDiffs() {
        for (const Dump& dump : dumps_) {
            if (dump.when == Dump::When::Start)
                diffs_.addModule(Printout::of(dump.body));
            else if (isDiff(dump))
                diffs_.addDiff(dump.body, functionOf(dump));
        }
    }

    ChangeDiffs::Change changeIn(const Dump& dump) const {
        if (isDiff(dump))
            return diffs_.changeIn(dump.body);
        // A pass on regions prints only their blocks, much as one on loops does.
        const Printout printout = Printout::of(dump.body);
        return {.after = printout.isEmpty() && dump.argument == "structurizecfg"
                             ? Printout::of("; Loop:" + std::string(dump.body))
                             : printout};
    }

    /// A log whose dumps are all in some other form would look like a run in which nothing changed.
    Result<> checkReadable() const {
        const auto first = std::ranges::find(dumps_, true, &Dump::announcesIr);
        const auto isReadable = [&](const Dump& dump) {
            return dump.announcesIr && !changeIn(dump).after.isEmpty();
        };
        if (first == dumps_.end() || saysItCrashed_ || std::ranges::any_of(dumps_, isReadable))
            return {};
        const std::string_view text =
            first->body.substr(std::min(first->body.find_first_not_of(" \n"), first->body.size()));
        return fail("the log has banners, but no IR under them that irscope can read: after " +
                        toQString(first->pass) + " comes '" +
                        toQString(text.substr(0, text.find('\n'))).left(80) + u'\'',
                    "Make it with -print-after-all or -print-changed, and keep all of standard error.");
    }

    /// Until the log has shown a whole module, a function that it shows for the first time may have been
    /// there all along. So may machine code, unless this is the pass that makes it.
    Printout whatMayBeOlderThan(const Dump& dump, Printout printout) const {
        const bool selectsInstructions =
            contains(dump.pass, "Instruction Selection") || contains(dump.pass, "IRTranslator");
        std::erase_if(printout.pieces, [&](const Printout::Piece& piece) {
            return piece.kind == PartKind::MachineFunction ? selectsInstructions : hasShownWholeModule_;
        });
        printout.loops.clear();
        return printout;
    }

    /// Pipelines start with passes that change nothing. If the log shows the second doing so, so did the
    /// first.
    bool isLikelyTheInput(const Printout& first) const {
        const Printout second = dumps_.size() > 1 ? Printout::of(dumps_[1].body) : Printout();
        std::set<std::pair<std::string, Hash>> known;
        for (const Printout::Piece& piece : first.pieces)
            known.emplace(piece.name, hashOfText(withoutReferences(piece.text)));
        return first.isWhole && !second.pieces.empty() &&
               std::ranges::all_of(second.pieces, [&](const Printout::Piece& piece) {
                   return known.contains({piece.name, hashOfText(withoutReferences(piece.text))});
               });
    }

    void take(const Dump& dump) {
        const auto [before, printout] = changeIn(dump);
        for (const std::string& function : printout.functions())
            functions_.insert(function);
        const bool isInput =
            &dump == dumps_.data() && (dump.when != Dump::When::After || isLikelyTheInput(printout));
        if (isInput)
            importer_.showResult(printout);
        stage_ = dump.isOfLegacyManager && dump.when != Dump::When::Start ? "CodeGen" : stage_;

        const bool hasUnseen =
            importer_.showUnseen(whatMayBeOlderThan(dump, isDiff(dump) ? before : printout), stage_);
        hasShownWholeModule_ |= printout.isWhole;
        if (dump.when == Dump::When::After) {
            if (!before.isEmpty())
                importer_.showState(before, stage_);
            begin(dump, printout);
            if (!isDiff(dump) && (hasUnseen || &dump == dumps_.data()))
                importer_.note("The log does not show what this pass was given, and so not what it did.");
            if (!printout.isEmpty())
                importer_.showResult(printout, showsOnlyChanges_);
            return;
        }
        importer_.showState(printout, stage_);
        if (dump.when == Dump::When::Before && !hasResults_) {
            begin(dump, printout);
            // An analysis that is not announced may follow these, and change flags.
            if (!dump.pass.ends_with(" numbering") && !dump.pass.ends_with(" Construction") &&
                !contains(dump.pass, "Verif"))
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
                functions.push_back(toBytes(name));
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
        pass.occurrence = ++runs_[{pass.key(), functions, loop}];
        importer_.begin(std::move(pass), std::move(functions), std::move(loop));
    }

    /// A pass that has been announced and not ended is the one; else LLVM's own notes may name it.
    void addCrash() {
        const Dump& last = dumps_.back();
        const std::string_view output =
            last.body.substr(std::min({last.body.find("\nLLVM ERROR:"), last.body.find("\nPLEASE submit"),
                                       last.body.find("\nStack dump:"), last.body.size()}));
        const std::optional<Culprit> culprit = culpritIn(std::string(output));
        if (last.when == Dump::When::Before && hasResults_)
            begin(last, Printout::of(last.body));
        else if (last.when != Dump::When::Before)
            importer_.begin({.stage = stage_,
                             .name = culprit ? culprit->pass : "(the pass after the last dump)",
                             .occurrence = 1});
        importer_.note(trimmed(output));
        const std::string_view message = textAfter(output, "LLVM ERROR: ");
        importer_.markFailed(
            (message.empty() ? "the compiler crashed" : std::string(message.substr(0, message.find('\n')))) +
            " (the pass is inferred from where the log ends)");
    }

    std::vector<Dump> dumps_;
    ChangeDiffs diffs_;
    Importer importer_;
    bool hasResults_;
    bool showsOnlyChanges_;
    bool saysItCrashed_;
    bool hasShownWholeModule_ = false;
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
