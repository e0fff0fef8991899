#include "core/history/Transition.h"

#include "core/support/Text.h"

#include <QSet>

#include <algorithm>
#include <ranges>

namespace irscope::history {
namespace {

/// The weights of the evidence. Below `kConvincing`, an instruction counts as new.
enum Evidence : std::uint8_t {
    SameUsers = 100,
    SameName = 60,
    SameLocation = 35,
    SameOpcode = 35,
    RelatedName = 25,
    SameGap = 25,
    SameRank = 20,
    PartOfSubstitute = 20,
    SameShape = 15,
    SameNeighbour = 12,
    SharedOperand = 12,
};
constexpr int kConvincing = 45;
constexpr int kMaxSuccessorsToCheck = 12;

/// "%mul" of "%mul.i.3" and of "%mul17"; empty for a number.
std::string_view stemOf(std::string_view name) {
    const std::string_view stem = name.substr(0, name.find_first_of(".0123456789"));
    return stem.size() > 1 && stem.starts_with('%') ? stem : "";
}

/// "@llvm.fmuladd" of "@llvm.fmuladd.v4f32", and "V_FMAC" of "V_FMAC_F32_e32".
std::string_view familyOf(std::string_view opcode) {
    const char separator = opcode.starts_with('@') ? '.' : '_';
    const std::size_t first = opcode.find(separator);
    return opcode.starts_with("@llvm.genx.") || opcode.starts_with("@llvm.amdgcn.") ||
                   first == std::string_view::npos
               ? opcode.substr(0, opcode.find(".v", 12))
               : opcode.substr(0, opcode.find(separator, first + 1));
}

int scoreOfLikeness(const Reading& now, const Reading& old) {
    const auto isShared = [&](const Reading::Operand& operand) {
        return std::ranges::any_of(old.operands, [&](const Reading::Operand& other) {
            return operand.id != 0 ? other.id == operand.id : other.name == operand.name;
        });
    };
    const auto shared = static_cast<int>(std::ranges::count_if(now.operands, isShared));
    const bool isRelated = !stemOf(now.result).empty() && stemOf(now.result) == stemOf(old.result);
    return (familyOf(now.opcode) == familyOf(old.opcode) ? SameOpcode : 0) +
           (now.shape == old.shape ? SameShape : 0) + std::min(shared, 3) * SharedOperand +
           (!now.location.empty() && now.location == old.location ? SameLocation : 0) +
           (isRelated ? RelatedName + (now.result.starts_with(old.result) ? SharedOperand : 0) : 0);
}

} // namespace

Result<Transition> Transition::into(const Trace& trace, Code::Ptr after) {
    Transition transition;
    transition.after_ = std::move(after);
    const Code& code = *transition.after_;
    if (const Change* before = trace.timeline().versionAt(code.part(), code.step() - 1)) {
        transition.before_ = TRY(Code::load(trace, *before));
        transition.donors_.push_back({.kind = Source::Kind::Copied, .code = transition.before_});
        transition.compareVersions();
    }
    if (!code.isLowered())
        TRY(transition.findDonors(trace));
    return transition;
}

/// The functions whose calls are gone; and for a new body, those that went or that it is named after.
Result<> Transition::findDonors(const Trace& trace) {
    const Timeline& timeline = trace.timeline();
    const int step = after_->step();
    const auto add = [&](Source::Kind kind, const QString& name) -> Result<> {
        const Change* version = timeline.versionAt(PartKind::Function, name, step - 1);
        if (version != nullptr && version->instructions > 0 && name != after_->function()) {
            Code::Ptr code = TRY(Code::load(trace, *version));
            donors_.push_back({.kind = kind, .code = std::move(code)});
        }
        return {};
    };

    QStringList inlined;
    for (const Gap& gap : gaps_)
        for (const int line : gap.removed)
            if (const std::string_view callee = before_->read(line).opcode; callee.starts_with('@'))
                inlined << unescapedName(callee);
    inlined.removeDuplicates();
    for (qsizetype next = 0; next < inlined.size(); ++next) {
        TRY(add(Source::Kind::Inlined, inlined[next]));
        // One step may also inline what the callee calls.
        if (const Change* callee = timeline.versionAt(PartKind::Function, inlined[next], step - 1))
            for (const std::string& name : TRY(trace.calls(*callee)).callees)
                if (!inlined.contains(toQString(name)))
                    inlined << toQString(name);
    }

    const bool hadBody = before_ && !before_->instructions().empty();
    for (const Part& part : timeline.parts()) {
        const auto index = static_cast<int>(&part - timeline.parts().data());
        const Change* now = timeline.versionAt(index, step);
        const bool isGone = now == nullptr || now->instructions == 0;
        if (!hadBody && part.kind == PartKind::Function && (isGone || after_->function().contains(part.name)))
            TRY(add(Source::Kind::Copied, part.name));
    }
    return {};
}

void Transition::compareVersions() {
    // A gap is known by the instruction after it.
    std::unordered_map<Id, std::size_t> gapBefore;
    for (const auto& [code, other] :
         {std::pair(before_.get(), after_.get()), {after_.get(), before_.get()}}) {
        Id next = 0;
        for (int line = code->lineCount() - 1; line >= 0; --line) {
            if (!code->isInstruction(line))
                continue;
            if (other->lineOf(code->idOf(line)) != kNone) {
                next = code->idOf(line);
                continue;
            }
            const std::size_t gap = gapBefore.try_emplace(next, gaps_.size()).first->second;
            gaps_.resize(gapBefore.size());
            (code == before_.get() ? gaps_[gap].removed : gaps_[gap].added).push_back(line);
            gapOf_[code->idOf(line)] = gap;
        }
    }

    for (const Gap& gap : gaps_) {
        rank(*before_, gap.removed);
        rank(*after_, gap.added);
    }

    for (const int line : after_->instructions()) {
        const int old = before_->lineOf(after_->idOf(line));
        if (old == kNone)
            continue;
        const std::vector<Reading::Operand>& was = before_->read(old).operands;
        const std::vector<Reading::Operand>& is = after_->read(line).operands;
        for (std::size_t index = 0; was.size() == is.size() && index < is.size(); ++index)
            if (gapOf_.contains(was[index].id) &&
                before_->lineOf(is[index].id) != before_->lineOf(was[index].id))
                substitutes_.try_emplace(was[index].id, is[index]);
    }
}

void Transition::rank(const Code& code, const std::vector<int>& lines) {
    std::unordered_map<std::string_view, int> counts;
    for (const int line : std::views::reverse(lines)) // a gap has its last line first
        ranks_[code.idOf(line)].place = counts[familyOf(code.read(line).opcode)]++;
    for (const int line : lines)
        ranks_[code.idOf(line)].count = counts[familyOf(code.read(line).opcode)];
}

/// The last new instruction in the gap that is computed from this one.
Id Transition::finalUserOf(int line) const {
    QSet<Id> derived{after_->idOf(line)};
    Id last = after_->idOf(line);
    for (int next = line + 1; next < after_->lineCount() && after_->isInstruction(next) && isNew(next);
         ++next)
        if (std::ranges::any_of(after_->read(next).operands, [&](const Reading::Operand& operand) {
                return derived.contains(operand.id);
            }))
            derived << (last = after_->idOf(next));
    return last;
}

int Transition::scoreAsReplacement(int line, int old, Id finalUser) const {
    const Reading& now = after_->read(line);
    const Reading& was = before_->read(old);
    int score = scoreOfLikeness(now, was);
    if (const auto substitute = substitutes_.find(before_->idOf(old)); substitute != substitutes_.end())
        score += substitute->second.id == after_->idOf(line) ? SameUsers
                 : substitute->second.id == finalUser        ? PartOfSubstitute
                                                             : 0;
    if (!now.result.empty() && now.result == was.result &&
        (after_->dialect().traits().hasRegisters || !stemOf(now.result).empty()))
        score += now.result.starts_with('$') ? SharedOperand : SameName;

    const std::size_t gap = gapOf_.at(after_->idOf(line));
    if (gapOf_.at(before_->idOf(old)) != gap)
        return score - SameNeighbour;
    if (familyOf(now.opcode) == familyOf(was.opcode)) {
        // As when each of several vector instructions becomes four scalar ones.
        const auto [place, count] = ranks_.at(after_->idOf(line));
        const auto [oldPlace, oldCount] = ranks_.at(before_->idOf(old));
        score += place * oldCount / count == oldPlace ? SameRank : 0;
    }
    return score + SameGap;
}

int Transition::scoreAsCopy(int line, const Line& old) const {
    const Reading& now = after_->read(line);
    if (now.opcode != old.read().opcode)
        return 0;
    int score = scoreOfLikeness(now, old.read());
    for (const int offset : {-2, -1, 1, 2}) {
        const auto has = [offset](const Code& code, int at) {
            return at + offset >= 0 && at + offset < code.lineCount() && code.isInstruction(at + offset);
        };
        if (has(*after_, line) && has(*old.code, old.number) && isNew(line + offset) &&
            after_->read(line + offset).shape == old.code->read(old.number + offset).shape)
            score += SameNeighbour;
    }
    // Any function has instructions that look like a new one, so there the opcode says nothing.
    return old.code == before_ ? score - SameOpcode - SameNeighbour : score + SameNeighbour;
}

std::optional<Source> Transition::sourceOf(int line) const {
    std::optional<Source> best;
    int bestScore = kConvincing - 1;
    const auto consider = [&](Source::Kind kind, const Line& old, int score) {
        if (score > bestScore) {
            best = {.kind = kind, .line = old};
            bestScore = score;
        }
    };
    const Id finalUser = finalUserOf(line);
    for (const Gap& gap : gaps_)
        for (const int old : gap.removed)
            consider(Source::Kind::Replaced, {.code = before_, .number = old},
                     scoreAsReplacement(line, old, finalUser));
    // The value that a callee returns takes the call's users, but it is the callee's.
    const auto isInlined = [](const Donor& donor) { return donor.kind == Source::Kind::Inlined; };
    if (best && best->line.read().opcode.starts_with('@') &&
        best->line.read().opcode != after_->read(line).opcode && std::ranges::any_of(donors_, isInlined))
        bestScore = kConvincing;

    for (const auto& [kind, code] : donors_) {
        if (const int same = code->lineOf(after_->idOf(line)); same != kNone)
            return Source{.kind = Source::Kind::Transferred, .line = {.code = code, .number = same}};
        for (const int number : code->instructions()) {
            const Line old{.code = code, .number = number};
            consider(kind, old, scoreAsCopy(line, old));
        }
    }
    return best;
}

int Transition::successorOf(const Line& old) const {
    if (const int same = after_->lineOf(old.id()); same != kNone)
        return same;
    const bool isOwn = before_ && old.code->function() == before_->function();
    std::vector<std::pair<int, int>> ranking;
    for (const int line : after_->instructions())
        if (isNew(line))
            ranking.emplace_back(isOwn ? -scoreAsReplacement(line, old.number, 0) : -scoreAsCopy(line, old),
                                 line);
    std::ranges::sort(ranking);
    for (const auto& [score, line] : ranking | std::views::take(kMaxSuccessorsToCheck))
        if (const std::optional<Source> source = sourceOf(line); source && source->line == old)
            return line;
    return kNone;
}

std::optional<Line> Transition::callBehind(int line, const QString& callee) const {
    const auto found = gapOf_.find(after_->idOf(line));
    if (found == gapOf_.end())
        return std::nullopt;
    const Gap& gap = gaps_[found->second];
    const auto callsOf = [&](auto isCallee) {
        std::vector<int> calls;
        std::ranges::copy_if(gap.removed, std::back_inserter(calls), [&](int old) {
            const std::string_view opcode = before_->read(old).opcode;
            return opcode.starts_with('@') && isCallee(unescapedName(opcode));
        });
        return calls;
    };
    std::vector<int> calls = callsOf([&](const QString& name) { return name == callee; });
    if (calls.empty())
        calls = callsOf([](const QString& name) { return !name.startsWith("llvm."); });
    if (calls.empty())
        return std::nullopt;
    const auto place = static_cast<std::size_t>(std::ranges::find(gap.added, line) - gap.added.begin());
    return Line{.code = before_, .number = calls[place * calls.size() / gap.added.size()]};
}

std::string_view Transition::substituteFor(Id removed) const {
    const auto found = substitutes_.find(removed);
    return found != substitutes_.end() ? found->second.name : "";
}

} // namespace irscope::history
