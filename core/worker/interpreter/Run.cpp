#include "core/worker/interpreter/Run.h"

#include "core/worker/interpreter/Arguments.h"
#include "core/worker/interpreter/Wave.h"

#include <algorithm>
#include <numeric>

namespace irscope::worker::interpreter {
namespace {

constexpr std::size_t kMostWatchedOfInstruction = 512;

Object objectOf(const Variable& variable, Object::Kind kind) {
    Object object;
    object.name = variable.name;
    object.kind = kind;
    object.isReadOnly = variable.isConstant;
    object.isResult = variable.isVisible && !variable.isConstant && kind != Object::Kind::Local;
    if (variable.initializer.empty())
        object.reset(variable.size);
    else
        object.assign(variable.initializer);
    return object;
}

Object growing(const char* name, Object::Kind kind, std::uint64_t limit) {
    Object object;
    object.name = name;
    object.kind = kind;
    object.limit = limit;
    object.reset(0);
    return object;
}

} // namespace

Outcome execute(const Program& program, const Platform& platform, const Dispatch& dispatch,
                const RunOptions& options) {
    if (!program.unreadable.empty())
        return {.fault = Fault{.message = program.unreadable}};
    return Run(program, platform, dispatch, options).finish();
}

Run::Run(const Program& program, const Platform& platform, const Dispatch& dispatch,
         const RunOptions& options)
    : program(program), platform(platform), dispatch(dispatch), options(options),
      waveSize(platform.waveSize) {
    for (const auto& [address, object] : dispatch.objects)
        if (isWide(address))
            outcome.objects.emplace(address, object);
}

Object* Run::objectAt(Bits base) {
    std::map<Bits, Object>& objects = isWide(base) ? outcome.objects : locals_;
    if (const auto found = objects.find(base); found != objects.end())
        return &found->second;
    const auto add = [&](Object object) { return &objects.emplace(base, std::move(object)).first->second; };
    if (const auto found = dispatch.objects.find(base); found != dispatch.objects.end())
        return add(found->second);
    if (const auto found = program.variables.find(base); found != program.variables.end())
        return found->second->isUnknown ? nullptr
                                        : add(objectOf(*found->second, isWide(base) ? Object::Kind::Variable
                                                                                    : Object::Kind::Local));
    if (platform.isIgc && base >= narrowAddress(kFirstIgcScratch) && base < narrowAddress(kFirstPrivate))
        return add(growing("scratch memory", Object::Kind::Internal, kMostBytesOfNarrowObject));
    switch (base) {
    case wideAddress(kKernargSegment): return add(kernargSegmentOf(*this));
    case wideAddress(kDispatchPacket): return add(dispatchPacketOf(dispatch));
    case wideAddress(kIgcConstants): return add(igcConstantsOf(*this));
    case wideAddress(kIgcPrivateMemory):
        return add(growing("private memory", Object::Kind::Internal, protocol::kMostBytesOfBuffer));
    case narrowAddress(kDynamicLocalMemory):
        return add(growing("dynamic local memory", Object::Kind::Local, kMostBytesOfNarrowObject));
    default: return nullptr;
    }
}

Object& Run::flatLocalMemory() {
    if (!locals_.contains(0))
        locals_.emplace(0, growing("local memory", Object::Kind::Local, kMostBytesOfNarrowObject));
    return locals_.at(0);
}

void Run::report(Fault fault) {
    const bool endsRun = !options.survivesFaults || fault.kind >= Fault::Kind::Race;
    // A race is often the cause of what was met before it, such as a read of memory that is not yet written.
    const bool isConsequence =
        fault.kind == Fault::Kind::Endless || fault.kind == Fault::Kind::DivergentBarrier;
    outcome.faultyWorkItems.push_back(fault.workItem);
    if (!isOver_ && (!outcome.fault || (endsRun && !isConsequence)))
        outcome.fault = std::move(fault);
    isOver_ |= endsRun;
}

std::vector<std::uint32_t> Run::turns(std::uint32_t count) {
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    if (options.noiseSeed % 4 == 1)
        std::ranges::reverse(order);
    else if (isNoisy())
        for (std::uint32_t rest = count; rest > 1; --rest)
            std::swap(order[rest - 1], order[noise() % rest]);
    return order;
}

void Run::watch(const Function& function, std::uint32_t ordinal, std::string value) {
    const auto [entry, isNew] = watchedIndices_.try_emplace({&function, ordinal}, outcome.watched.size());
    if (isNew)
        outcome.watched.push_back({.place = {.function = function.name, .ordinal = ordinal}});
    protocol::Watched& watched = outcome.watched[entry->second];
    if (watched.values.size() < kMostWatchedOfInstruction) {
        watched.values.push_back(std::move(value));
        watched.times.push_back(watchedCount_);
    }
    ++watchedCount_;
}

Outcome Run::finish() && {
    std::vector<Wave> waves;
    for (std::uint32_t first = 0; first < dispatch.itemsOfGroup(); first += waveSize)
        waves.emplace_back(*this, first);
    for (const std::uint32_t each : turns(dispatch.groupCount())) {
        group = each;
        if (!isOver_)
            runGroup(waves);
    }
    for (const auto& [address, variable] : program.variables)
        if (variable->isVisible && !variable->isConstant && isWide(address))
            objectAt(address);
    return std::move(outcome);
}

void Run::runGroup(std::vector<Wave>& waves) {
    locals_.clear();
    lastBarrier = lastAtomic = 0;
    ++time;
    const std::size_t earlierFaults = outcome.faultyWorkItems.size();
    const std::vector<std::uint32_t> order = turns(static_cast<std::uint32_t>(waves.size()));
    for (const std::uint32_t wave : order) {
        waves[wave].start();
        waves[wave].resume();
    }
    // The others cannot go on without a work-item that has met a fault.
    while (outcome.faultyWorkItems.size() == earlierFaults && passBarrier(waves))
        for (const std::uint32_t wave : order)
            waves[wave].resume();
}

/// False if no wave waits at one, or if not all wait at the same one.
bool Run::passBarrier(std::vector<Wave>& waves) {
    const auto waiting =
        std::ranges::find_if(waves, [](const Wave& wave) { return wave.barrier() != nullptr; });
    if (waiting == waves.end())
        return false;
    for (const Wave& wave : waves) {
        if (wave.present() != 0 && wave.barrier() != waiting->barrier()) {
            waiting->faultAtBarrier(wave.workItem(std::countr_zero(wave.present())));
            return false;
        }
    }
    lastBarrier = ++time;
    ++outcome.barriers;
    return true;
}

} // namespace irscope::worker::interpreter
