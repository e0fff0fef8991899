#include "core/validate/WorkItemValues.h"

namespace irscope::validate {
namespace {

/// An instruction that the work-item has run.
struct Executed {
    const protocol::Watched* watched = nullptr;
    ContentId text = 0;
    int line = 0;
    std::uint32_t id = 0;
    std::string result;                ///< the name that it defines, if any
    std::vector<std::string> operands; ///< the local names that it uses

    /// The index of the value that it had at that time. If it had none yet, it is the first.
    std::size_t indexAt(std::uint32_t time) const {
        return std::max<std::ptrdiff_t>(
                   std::ranges::upper_bound(watched->times, time) - watched->times.begin(), 1) -
               1;
    }
};

/// One side of the comparison.
class Side {
public:
    static Result<Side> of(const Trace& trace, int step, const std::vector<protocol::Watched>& all) {
        std::map<std::string, std::vector<const protocol::Watched*>> byFunction;
        for (const protocol::Watched& watched : all)
            if (!watched.values.empty() && watched.values.size() == watched.times.size())
                byFunction[watched.place.function].push_back(&watched);
        Side side;
        for (const auto& [function, instructions] : byFunction)
            if (const Change* version = trace.timeline().versionAt(toQString(function), llvmIr(), step);
                version != nullptr && version->layout != 0)
                TRY(side.add(trace, *version, instructions));
        return side;
    }

    const Executed* withId(std::uint32_t id) const {
        const auto found = byId_.find(id);
        return found != byId_.end() ? &executed[found->second] : nullptr;
    }

    const Executed* definitionOf(const Executed& user, std::size_t operand) const {
        const auto found = std::ranges::find_if(executed, [&](const Executed& each) {
            return each.text == user.text && each.result == user.operands[operand];
        });
        return found != executed.end() ? &*found : nullptr;
    }

    std::vector<FunctionValues> values() const {
        std::vector<FunctionValues> functions;
        for (const Executed& each : executed) {
            if (functions.empty() || functions.back().text != each.text)
                functions.push_back({.function = toQString(each.watched->place.function), .text = each.text});
            LineValue& value = functions.back().lines[each.line];
            std::ranges::transform(each.watched->values, std::back_inserter(value.all), toQString);
            value.value = value.all[static_cast<qsizetype>(each.indexAt(time))];
            value.isFirstDifference = &each == marked;
        }
        return functions;
    }

    std::vector<Executed> executed;
    const Executed* marked = nullptr;
    std::uint32_t time = ~0U; ///< at which the sides parted

private:
    Result<> add(const Trace& trace, const Change& version,
                 const std::vector<const protocol::Watched*>& instructions) {
        const SharedBytes text = TRY(trace.sharedText(version));
        const std::vector<std::string_view> texts = splitLines(*text);
        const std::vector<int> lines = TRY(linesOfInstructions(trace, version));
        const std::vector<std::uint32_t> ids = TRY(trace.layout(version)).lineIds;
        for (const protocol::Watched* watched : instructions) {
            if (watched->place.ordinal >= lines.size())
                continue;
            const int line = lines[watched->place.ordinal];
            Executed each{.watched = watched, .text = version.text, .line = line, .id = ids[line]};
            for (const Token& token : llvmIr().tokensOf(texts[line])) {
                if (token.kind == TokenKind::Local && trimmed(texts[line].substr(0, token.begin)).empty())
                    each.result = token.in(texts[line]);
                else if (token.kind == TokenKind::Local)
                    each.operands.emplace_back(token.in(texts[line]));
            }
            byId_[each.id] = executed.size();
            executed.push_back(std::move(each));
        }
        return {};
    }

    std::map<std::uint32_t, std::size_t> byId_;
};

/// A loop that the step has rotated or unrolled runs its instructions another number of times, and then only
/// their first values can be compared. Poison and undef may become anything.
std::optional<std::size_t> firstDifferentIndex(const protocol::Watched& before,
                                               const protocol::Watched& after) {
    for (std::size_t index = 0;
         index < (before.values.size() == after.values.size() ? before.values.size() : 1); ++index)
        if (const std::string& was = before.values[index];
            was != after.values[index] && !contains(was, "undef") && !contains(was, "poison"))
            return index;
    return std::nullopt;
}

void markLastingInstruction(Side& before, Side& after) {
    for (const Executed& each : after.executed) {
        const Executed* earlier = before.withId(each.id);
        const std::optional<std::size_t> index =
            earlier != nullptr ? firstDifferentIndex(*earlier->watched, *each.watched) : std::nullopt;
        if (index && each.watched->times[*index] < after.time) {
            std::tie(before.marked, before.time) = std::pair(earlier, earlier->watched->times[*index]);
            std::tie(after.marked, after.time) = std::pair(&each, each.watched->times[*index]);
        }
    }
}

void markNewOperand(Side& before, Side& after) {
    if (before.marked == nullptr || after.marked == nullptr ||
        before.marked->operands.size() != after.marked->operands.size())
        return;
    for (std::size_t operand = 0; operand < after.marked->operands.size(); ++operand) {
        const Executed* was = before.definitionOf(*before.marked, operand);
        const Executed* is = after.definitionOf(*after.marked, operand);
        if (was != nullptr && is != nullptr && was->id != is->id &&
            was->watched->values[was->indexAt(before.time)] != is->watched->values[is->indexAt(after.time)]) {
            before.marked = was;
            after.marked = is;
            return;
        }
    }
}

} // namespace

Result<WorkItemValues> WorkItemValues::of(const Trace& trace, const Validation& validation) {
    const protocol::KernelChecked& checked = validation.checked;
    // The instruction that meets a fault has no value, and is shown with a word in its place.
    std::vector<protocol::Watched> watched = checked.after;
    if (checked.fault && checked.fault->isUndefinedBehaviour() &&
        validation.verdict() != Verdict::MorePoison && checked.fault->kind != protocol::Fault::Kind::Race) {
        auto faulty = std::ranges::find(watched, checked.fault->place, &protocol::Watched::place);
        faulty =
            faulty != watched.end() ? faulty : watched.insert(watched.end(), {.place = checked.fault->place});
        faulty->values.emplace_back("fault");
        faulty->times.push_back(~0U - 1);
    }
    Side before = TRY(Side::of(trace, validation.steps[checked.lastGood], checked.before));
    Side after = TRY(Side::of(trace, validation.stepOfFinding(), watched));
    markLastingInstruction(before, after);
    markNewOperand(before, after);
    if (after.marked == nullptr && checked.fault)
        for (const Executed& each : after.executed)
            after.marked = each.watched->place == checked.fault->place ? &each : after.marked;
    return WorkItemValues{.before = before.values(), .after = after.values()};
}

std::optional<std::pair<QString, int>> WorkItemValues::firstDifference() const {
    for (const FunctionValues& function : after)
        for (const auto& [line, value] : function.lines)
            if (value.isFirstDifference)
                return std::pair(function.function, line);
    return std::nullopt;
}

Result<QString> listValues(const Trace& trace, const Validation& validation) {
    constexpr int kWidthOfValues = 24;
    const WorkItemValues values = TRY(WorkItemValues::of(trace, validation));
    QString listing;
    for (const auto& [step, functions] :
         {std::pair(validation.steps[validation.checked.lastGood], &values.before),
          std::pair(validation.stepOfFinding(), &values.after)}) {
        for (const FunctionValues& function : *functions) {
            listing += QString("\nWork-item %1 in %2, after step %3:\n")
                           .arg(validation.workItem(), function.function, QString::number(step));
            const SharedBytes text =
                TRY(trace.sharedText(*trace.timeline().versionAt(function.function, llvmIr(), step)));
            const std::vector<std::string_view> lines = splitLines(*text);
            for (const auto& [line, value] : function.lines)
                listing += (value.isFirstDifference ? "> " : "  ") +
                           value.value.rightJustified(kWidthOfValues) + toQString(lines[line]) + u'\n';
        }
    }
    return listing;
}

} // namespace irscope::validate
