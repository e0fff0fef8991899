#include "core/divergence/Divergence.h"

#include "core/engines/Registry.h"
#include "core/support/Text.h"

#include <deque>
#include <set>

namespace irscope {
namespace {

Error explainMissingFacts(const Trace& trace, const Change& version) {
    const Uniformity fact(trace.timeline().parts()[version.part].name);
    if (trace.job().plan.isShader)
        return {.cause = "a Vulkan driver cannot be asked which values are divergent",
                .remedy = "NIR marks them itself, with `div` and `con`, once the driver has analysed it."};
    if (isTooEarlyToAnalyze(trace, version).value_or(false))
        return {.cause = "until calls are inlined and variables are in registers, the analyses mislead",
                .remedy = "Select a later step."};
    if (fact.stateIn(trace) == Fact::State::Unavailable)
        return {.cause = "dumps and logs do not say which values are divergent",
                .remedy = "Compile their input again: `irscope run --live`, or Run."};
    if (fact.isFetchableIn(trace))
        return {.cause = "the compiler has not yet been asked about this function"};
    return {.cause = "the compiler cannot say which values are divergent at this step",
            .remedy = "Select a later step, of a run for an AMD, NVIDIA or Intel GPU."};
}

} // namespace

QString Divergence::Loop::describeTrips() const {
    if (facts.trips > 0)
        return facts.trips == 1 ? "1 trip" : QString("%L1 trips").arg(facts.trips);
    return QString(facts.isCountable ? "trip count unknown until run time" : "trip count unknown") +
           (divergentExits.empty() ? "" : ", differs by lane");
}

Result<std::shared_ptr<const Divergence>> Divergence::of(const Trace& trace, const Change& version) {
    const std::optional<protocol::FunctionFacts> facts = TRY(factsOf(trace, version));
    if (!facts)
        return fail(explainMissingFacts(trace, version));
    auto divergence = std::make_shared<Divergence>();
    divergence->version_ = version;
    divergence->text_ = TRY(trace.sharedText(version));
    divergence->lines_ = splitLines(*divergence->text_);
    divergence->layout_ = TRY(trace.layout(version));
    if (!divergence->adopt(*facts))
        return fail("the replay had other instructions at this step than the recording",
                    "Select another step.");
    return divergence;
}

Result<std::shared_ptr<const Divergence>> Divergence::at(const Trace& trace, const QString& function,
                                                         int step) {
    const Timeline& timeline = trace.timeline();
    const Change* version = nullptr;
    if (const std::optional<int> part = timeline.findPart(PartKind::Function, function))
        for (const int index :
             timeline.parts()[*part].changes) // IGC leaves one instruction of a kernel that it has emitted
            if (const Change& each = timeline.change(index);
                each.step <= step && each.layout != 0 && (each.instructions > 1 || version == nullptr))
                version = &each;
    if (version == nullptr)
        return fail("the function has no IR yet at this step", "Select a later step.");
    return of(trace, *version);
}

bool Divergence::adopt(const protocol::FunctionFacts& facts) {
    isDivergent_.resize(lines_.size());
    layout_.lineIds.resize(lines_.size());
    std::size_t next = 0;
    for (int line = 0; line < std::ssize(lines_); ++line) {
        if (llvmIr().startsFunction(lines_[line]))
            nameArguments(line, facts.arguments);
        if (layout_.lineIds[line] == 0 || !lines_[line].starts_with(' ') ||
            ++next > facts.instructions.size())
            continue;
        isDivergent_[line] = facts.instructions[next - 1].isDivergent;
        if (const std::string_view name = llvmIr().resultIn(lines_[line]); !name.empty())
            values_[toQString(name)] = {.line = line, .facts = facts.instructions[next - 1]};
    }

    const std::size_t blockCount = layout_.blocks.size();
    depths_.resize(blockCount);
    for (const protocol::LoopFacts& each : facts.loops) {
        if (each.blocks.empty() || std::ranges::max(each.blocks) >= blockCount)
            return false;
        Loop& loop = loops_.emplace_back(
            Loop{.line = static_cast<int>(layout_.blocks[each.blocks.front()].firstLine), .facts = each});
        const std::set<std::uint32_t> body(each.blocks.begin(), each.blocks.end());
        for (const std::uint32_t block : body) {
            depths_[block] = static_cast<int>(each.depth);
            if (std::ranges::count(layout_.blocks[block].successors, each.blocks.front()) > 0)
                loop.latch = terminatorOf(block);
            const auto isInside = [&](std::uint32_t successor) { return body.contains(successor); };
            if (isDivergent(terminatorOf(block)) &&
                !std::ranges::all_of(layout_.blocks[block].successors, isInside))
                loop.divergentExits.push_back(terminatorOf(block));
        }
    }
    std::ranges::stable_sort(loops_, {}, &Loop::line);
    return next == facts.instructions.size() && blockCount > 0;
}

/// An argument's name comes last in its place in the list.
void Divergence::nameArguments(int line, const std::vector<protocol::ValueFacts>& arguments) {
    auto next = arguments.begin();
    int depth = 0;
    for (Cursor at{.line = lines_[line], .tokens = llvmIr().tokensOf(lines_[line])};
         !at.isAtEnd() && next != arguments.end(); ++at.at) {
        depth += isAmong(at.word(), {"(", "{", "<", "["})   ? 1
                 : isAmong(at.word(), {")", "}", ">", "]"}) ? -1
                                                            : 0;
        if (depth == 1 && at.kind() == TokenKind::Local && isAmong(at.word(1), {",", ")"}))
            values_[toQString(at.word())] = {.line = line, .facts = *next++};
    }
}

const Divergence::Value* Divergence::valueNamed(const QString& name) const {
    const auto found = values_.constFind(name);
    return found != values_.cend() ? &*found : nullptr;
}

int Divergence::blockOf(int line) const {
    const auto later = std::ranges::upper_bound(layout_.blocks, line, {}, [](const protocol::Block& block) {
        return static_cast<int>(block.firstLine);
    });
    return std::max(static_cast<int>(later - layout_.blocks.begin()) - 1, 0);
}

/// A `switch` has further lines.
int Divergence::terminatorOf(std::size_t block) const {
    const protocol::Block& own = layout_.blocks[block];
    int line = static_cast<int>(std::min<std::size_t>(own.firstLine + own.lineCount, lines_.size())) - 1;
    while (line > 0 && layout_.lineIds[line] == 0)
        --line;
    return line;
}

bool Divergence::isDivergentBranch(int line) const {
    return isDivergent(line) && branchAfter(line) == line;
}

std::vector<int> Divergence::divergentBranches() const {
    std::vector<int> branches;
    for (std::size_t block = 0; block < layout_.blocks.size(); ++block)
        if (isDivergent(terminatorOf(block)))
            branches.push_back(terminatorOf(block));
    return branches;
}

const Divergence::Loop* Divergence::loopAt(int line) const {
    const auto found = std::ranges::find(loops_, line, &Loop::line);
    return found != loops_.end() ? &*found : nullptr;
}

int Divergence::depthAt(int line) const {
    const protocol::Block& block = layout_.blocks[blockOf(line)];
    return std::cmp_less(line, block.firstLine + block.lineCount) ? depths_[blockOf(line)] : 0;
}

/// The nearest, against the flow of control.
std::optional<int> Divergence::divergentBranchBefore(int line) const {
    std::vector<std::vector<std::size_t>> predecessors(layout_.blocks.size());
    for (std::size_t block = 0; block < layout_.blocks.size(); ++block)
        for (const std::uint32_t successor : layout_.blocks[block].successors)
            if (successor < predecessors.size())
                predecessors[successor].push_back(block);
    for (std::deque<std::size_t> pending{static_cast<std::size_t>(blockOf(line))}; !pending.empty();
         pending.pop_front()) {
        for (const std::size_t block : std::exchange(predecessors[pending.front()], {})) {
            if (isDivergent(terminatorOf(block)))
                return terminatorOf(block);
            pending.push_back(block);
        }
    }
    return std::nullopt;
}

/// What could make the line divergent, each with the reason that the line then has. Empty for a source.
std::vector<std::pair<Divergence::Cause, QString>> Divergence::causesOf(int line) const {
    std::vector<std::pair<Cause, QString>> causes;
    bool leavesLoop = false;
    for (const RegisterOperand& operand : llvmIr().registersIn(lines_[line])) {
        const Value* value = operand.reads ? valueNamed(operand.file) : nullptr;
        if (value == nullptr)
            continue;
        leavesLoop |= layout_.lineIds[value->line] != 0 && depthAt(value->line) > depthAt(line);
        if (value->facts.isDivergent)
            causes.emplace_back(Cause{.line = value->line, .text = operand.file}, "it uses " + operand.file);
    }
    // The analyses name no branch, so the nearest is taken.
    const bool isPhi = contains(lines_[line], " = phi ");
    if (const std::optional<int> branch =
            isPhi || (leavesLoop && causes.empty()) ? divergentBranchBefore(line) : std::nullopt;
        branch &&
        (causes.empty() || loopAt(static_cast<int>(layout_.blocks[blockOf(line)].firstLine)) != nullptr))
        causes.emplace_back(Cause{.line = *branch},
                            leavesLoop
                                ? "lanes leave a loop after different trips, likely at the branch below"
                                : "lanes come here by different paths, likely from the branch below");
    return causes;
}

std::vector<Divergence::Cause> Divergence::explain(int line) const {
    if (!isDivergent(line))
        return {};
    struct Visit {
        Cause cause;
        int parent = -1;
        QString reasonOfParent;
    };
    std::vector<Visit> visits{{.cause = {.line = line}}};
    std::set<int> seen{line};
    int end = 0;
    for (; end < std::ssize(visits); ++end) {
        Cause& own = visits[end].cause;
        const bool isArgument = layout_.lineIds[own.line] == 0;
        own.text = isArgument ? own.text : toQString(trimmed(lines_[own.line]));
        const auto causes = isArgument ? std::vector<std::pair<Cause, QString>>() : causesOf(own.line);
        if (causes.empty()) {
            own.reason = isArgument ? "this argument may differ between lanes"
                                    : "divergence starts here: each lane may get another result";
            break;
        }
        for (const auto& [cause, reason] : causes)
            if (seen.insert(cause.line).second)
                visits.push_back({.cause = cause, .parent = end, .reasonOfParent = reason});
    }

    std::vector<Cause> chain;
    QString reason;
    for (int at = std::min(end, static_cast<int>(visits.size()) - 1); at >= 0; at = visits[at].parent) {
        chain.insert(chain.begin(), visits[at].cause);
        chain.front().reason += std::exchange(reason, visits[at].reasonOfParent);
    }
    return chain;
}

} // namespace irscope
