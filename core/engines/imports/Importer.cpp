#include "core/engines/imports/Importer.h"

#include "core/engines/Structure.h"
#include "core/support/Text.h"

#include <algorithm>
#include <set>

namespace irscope::importing {
namespace {

using protocol::Change;

constexpr const char* kFirstSeen = "(first seen in the log)";

/// The order of a block's predecessors depends on the compiler's memory.
std::string_view withoutPredecessors(std::string_view line) {
    return line.starts_with(' ') ? line : trimmed(line.substr(0, line.find("; preds =")));
}

Hash bareHashOf(std::string_view text) {
    Hash hash = 1;
    for (const std::string_view line : splitLines(text))
        if (!line.starts_with("; predecessors:"))
            hash = combine(hash, contains(line, "!") || contains(line, "#")
                                     ? hashOfText(withoutReferences(line))
                                     : hashOfText(withoutPredecessors(line)));
    return hash;
}

/// Of each block, or of each line.
std::set<Hash> hashesOf(std::string_view text, bool byLine = false) {
    std::set<Hash> hashes;
    Hash block = 0;
    for (const std::string_view line : splitLines(text)) {
        if ((byLine || !line.starts_with(' ')) && block != 0)
            hashes.insert(std::exchange(block, 0));
        if (line.starts_with(' '))
            block = combine(block + 1, hashOfText(withoutReferences(line)));
    }
    if (block != 0)
        hashes.insert(block);
    return hashes;
}

bool holdsLoop(std::string_view text, std::string_view loop) {
    return std::ranges::includes(hashesOf(text), hashesOf(loop));
}

std::string nameOfLoopIn(const std::string& function) {
    return "a loop of " + function;
}

bool isCode(const Change& change) {
    return change.kind == PartKind::Function || change.kind == PartKind::MachineFunction;
}

/// Whether it is the pass's work to delete functions.
bool deletesFunctions(std::string_view pass) {
    return contains(pass, "DCE") || contains(pass, "Global") || contains(pass, "Inlin") ||
           contains(pass, "Purge");
}

} // namespace

void Importer::begin(protocol::PassDeclared pass, std::vector<std::string> functions, std::string loop) {
    steps_.push_back(
        {.pass = std::move(pass), .started = {.functions = std::move(functions), .loop = std::move(loop)}});
}

void Importer::insertInterlude(std::size_t at, const std::string& stage) {
    steps_.insert(steps_.begin() + static_cast<std::ptrdiff_t>(at - sent_),
                  {.pass = {.stage = stage, .name = protocol::kBetweenPasses}});
    for (auto& [function, wait] : waits_)
        wait.step += wait.step >= at ? 1 : 0;
}

void Importer::note(std::string_view line) {
    steps_.back().finished.log.output.append(line).push_back('\n');
}

void Importer::markFailed(const std::string& why, protocol::Status status) {
    steps_.back().finished.status = status;
    steps_.back().finished.log.failure = why;
}

void Importer::showSource(std::string name, std::string text) {
    parts_[{PartKind::Source, name}].text = text;
    give(last(), {.kind = PartKind::Source, .name = std::move(name), .text = std::move(text)});
}

void Importer::give(std::size_t step, Change change) {
    steps_[step - sent_].finished.changes.push_back(std::move(change));
    // A number stands for the same all along, so it may as well be defined early.
    steps_.front().finished.definitions += numbers_.takeDefinitions();
}

std::optional<Change> Importer::changeIn(const Printout::Piece& piece, bool isWhole, bool hasNewDefinitions) {
    Version& version = parts_[{piece.kind, piece.name}];
    const Hash printed = hashOfText(piece.text);
    if (std::exchange(version.printed, printed) == printed &&
        (!isWhole || (version.meaning != 0 && !hasNewDefinitions)))
        return std::nullopt;
    const Hash bare = bareHashOf(piece.text);
    const Hash meaning = isWhole ? numbers_.meaningOf(piece.text) : 0;
    if (bare == version.bare && (meaning == 0 || version.meaning == 0 || meaning == version.meaning)) {
        if (isWhole && std::exchange(version.meaning, meaning) == 0)
            numbers_.resolve(version.text, piece.text);
        return std::nullopt;
    }

    Change change{.kind = piece.kind,
                  .name = piece.name,
                  .text = isWhole ? numbers_.translate(piece.text)
                                  : numbers_.translateLike(piece.text, version.text)};
    readStructure(change);
    inferIds(change, version.text, version.ids, lastId_);
    version = {.text = change.text,
               .ids = change.layout ? change.layout->lineIds : std::vector<std::uint32_t>(),
               .printed = printed,
               .bare = bare,
               .meaning = meaning};
    return change;
}

std::vector<Change> Importer::changesIn(const Printout& printout) {
    const bool hasNewDefinitions = printout.isWhole && numbers_.read(printout.definitions);
    // Where a function is printed several times, the last one counts.
    std::map<Key, const Printout::Piece*> shown;
    for (const Printout::Piece& piece : printout.pieces)
        shown[{piece.kind, piece.name}] = &piece;

    std::vector<Change> changes;
    for (const Printout::Piece& piece : printout.pieces)
        if (shown[{piece.kind, piece.name}] == &piece)
            if (std::optional<Change> change = changeIn(
                    piece, printout.isWhole && piece.kind != PartKind::MachineFunction, hasNewDefinitions))
                changes.push_back(*std::move(change));
    for (const std::string& function : printout.removedFunctions)
        if (parts_.erase({PartKind::Function, function}) > 0)
            changes.push_back({.name = function});
    std::erase_if(parts_, [&](const auto& part) {
        const auto& [kind, name] = part.first;
        const bool isGone = printout.isWhole && kind != PartKind::MachineFunction &&
                            !shown.contains(part.first) && !name.starts_with(nameOfLoopIn(""));
        if (isGone)
            changes.push_back({.kind = kind, .name = name});
        return isGone;
    });
    return changes;
}

std::optional<std::size_t> Importer::waiterFor(const Change& change) {
    auto wait = isCode(change) ? waits_.find(change.name) : waits_.end();
    wait = wait != waits_.end() ? wait : waits_.find({});
    // What is declared by then may as well be the work of the function passes since.
    if (wait == waits_.end() || (wait->first.empty() && wait->second.step != last() && !change.layout))
        return std::nullopt;
    if (wait->second.loop.empty())
        return wait->second.step;
    const bool isTheLoops = holdsLoop(change.text, wait->second.loop);
    steps_[(isTheLoops ? wait->second.step : last()) - sent_].finished.log.output +=
        isTheLoops
            ? "This pass printed only a loop. The rest of its change is inferred from the function's next "
              "dump.\n"
            : "The loop passes before this one printed only their loops, so their work shows here too.\n";
    return isTheLoops ? std::optional(wait->second.step) : std::nullopt;
}

/// A function's whole text takes the place of its loop.
void Importer::endWaits(const Printout& printout) {
    const std::vector<std::string> functions = printout.functions();
    std::erase_if(waits_, [&](const auto& entry) {
        const auto& [function, wait] = entry;
        if (!printout.isWhole && std::ranges::find(functions, function) == functions.end())
            return false;
        if (parts_.erase({PartKind::Source, nameOfLoopIn(function)}) > 0) {
            const auto isOfFunction = [&](const Change& change) {
                return isCode(change) && change.name == entry.first;
            };
            const bool gotIt = std::ranges::any_of(steps_[wait.step - sent_].finished.changes, isOfFunction);
            give(gotIt ? wait.step : last(), {.kind = PartKind::Source, .name = nameOfLoopIn(function)});
        }
        return true;
    });
    hasSeenOnlyParts_ = !printout.isWhole;
}

void Importer::showResult(const Printout& printout, bool isKnownToHaveChanged) {
    for (const std::string& loop : printout.loops)
        showLoop(loop);
    // Passes that print only their functions also declare and delete others, which shows only now.
    const bool showsEarlierWork =
        hasSeenOnlyParts_ && !isKnownToHaveChanged && !deletesFunctions(steps_.back().pass.name);
    bool hasInterlude = false;
    std::set<Key> known;
    for (const auto& [key, version] : parts_)
        if (showsEarlierWork && printout.isWhole)
            known.insert(key);

    for (Change& change : changesIn(printout)) {
        const bool isAround =
            change.text.empty() || (!change.layout && !known.contains({change.kind, change.name}));
        std::optional<std::size_t> step = waiterFor(change);
        if (!step && showsEarlierWork && printout.isWhole && isAround) {
            if (!std::exchange(hasInterlude, true))
                insertInterlude(last(), std::string(steps_.back().pass.stage));
            step = last() - 1;
        }
        give(step.value_or(last()), std::move(change));
    }
    if (printout.loops.empty())
        endWaits(printout);
    else
        hasSeenOnlyParts_ = true;
}

void Importer::showState(const Printout& printout, const std::string& stage) {
    bool hasInterlude = false;
    for (Change& change : changesIn(printout)) {
        const std::optional<std::size_t> step = waiterFor(change);
        if (!step && !std::exchange(hasInterlude, true))
            insertInterlude(last() + 1, stage);
        give(step.value_or(last()), std::move(change));
    }
    if (printout.loops.empty())
        endWaits(printout);
}

bool Importer::showUnseen(Printout printout, const std::string& stage) {
    std::erase_if(printout.pieces,
                  [&](const Printout::Piece& piece) { return parts_.contains({piece.kind, piece.name}); });
    if (printout.pieces.empty())
        return false;
    begin({.stage = stage, .name = kFirstSeen});
    printout.isWhole &= parts_.empty(); // else what was taken out would count as deleted
    for (Change& change : changesIn(printout))
        give(last(), std::move(change));
    return true;
}

void Importer::awaitResult() {
    const std::vector<std::string>& functions = steps_.back().started.functions;
    if (functions.empty())
        waits_ = {{{}, {.step = last()}}};
    for (const std::string& function : functions)
        waits_[function] = {.step = last()};
}

std::string Importer::functionAround(const std::string& loop) const {
    const std::set<Hash> own = hashesOf(loop, /*byLine=*/true);
    std::string best;
    std::ptrdiff_t most = 0;
    for (const auto& [key, version] : parts_) {
        if (key.first != PartKind::Function || version.ids.empty())
            continue;
        const std::ptrdiff_t shared = std::ranges::count_if(hashesOf(version.text, true),
                                                            [&](Hash line) { return own.contains(line); });
        if (shared > most) {
            most = shared;
            best = key.second;
        }
    }
    return best;
}

void Importer::showLoop(const std::string& loop) {
    const std::vector<std::string>& functions = steps_.back().started.functions;
    const std::string function = functions.size() == 1 ? functions.front() : functionAround(loop);
    const auto holds = [&](const Key& key) {
        return parts_.contains(key) && holdsLoop(parts_.at(key).text, loop);
    };
    const Key part(PartKind::Source, nameOfLoopIn(function));
    if (function.empty() || holds({PartKind::Function, function}) || holds(part))
        return;
    // All the loops that have changed since the function was printed, the latest first.
    std::string& shown = parts_[part].text;
    const std::string_view header =
        textAfter(loop, "; Loop:\n").substr(0, textAfter(loop, "; Loop:\n").find(':') + 1);
    shown =
        contains(shown, "; Loop:\n" + std::string(header)) && shown.rfind("; Loop:") == shown.find("; Loop:")
            ? loop
            : loop + shown;
    give(last(), {.kind = PartKind::Source, .name = part.second, .text = shown});
    waits_[function] = {.step = last(), .loop = loop};
}

Result<> Importer::flush(bool all) {
    std::size_t end = sent_ + steps_.size() - (all || steps_.empty() ? 0 : 1);
    for (const auto& [function, wait] : waits_)
        end = all ? end : std::min(end, wait.step);
    if (!steps_.empty())
        steps_.front().finished.definitions += numbers_.takeDefinitions();
    for (; sent_ < end; ++sent_, steps_.pop_front()) {
        Step& step = steps_.front();
        TRY(sender_.send(protocol::withKindsByName(std::move(step.pass)), std::move(step.started),
                         std::move(step.finished)));
    }
    return listener_.onTick();
}

} // namespace irscope::importing
