// How a wave's accesses are checked: against the bounds of their objects, and against those of other
// work-items.
#include "core/worker/interpreter/Arguments.h"
#include "core/worker/interpreter/Wave.h"

#include <algorithm>
#include <span>

namespace irscope::worker::interpreter {
namespace {

/// IGC marks a generic pointer's kind in its highest bits, and sets another so that a local one is not null.
constexpr Bits kIgcGenericTag = Bits{7} << 61;
constexpr Bits kIgcLocalTag = Bits{1} << 28;
constexpr std::uint64_t kLeastGrowth = 1024;

std::string verbOf(Use use) {
    return use == Use::Read ? "reads " : use == Use::Write ? "writes " : "updates ";
}

} // namespace

Bits Wave::allocate(const std::string& name, std::uint64_t bytes) {
    if (bytes > kMostBytesOfNarrowObject || kFirstPrivate + privateCount_ == kEndOfPrivate) {
        fault(std::countr_zero(active_), Fault::Kind::Limit,
              "needs more private memory than the interpreter has: " +
                  std::to_string(kEndOfPrivate - kFirstPrivate) + " variables of up to " +
                  std::to_string(kMostBytesOfNarrowObject >> 10) + " KB");
        return 0;
    }
    if (privates_.size() == privateCount_)
        privates_.push_back(std::make_unique<Object>());
    Object& object = *privates_[privateCount_];
    object.name = name;
    object.kind = Object::Kind::Private;
    object.reset(bytes, run.waveSize);
    return narrowAddress(kFirstPrivate + privateCount_++);
}

void Wave::forgetPrivate(Bits base, int lane) {
    if (Object* object = objectAt(base))
        object->forget(lane * object->size(), object->size());
}

Object* Wave::objectAt(Bits base) {
    if (!isPrivate(base))
        return run.objectAt(base);
    const Bits index = (base >> kNarrowShift) - kFirstPrivate;
    return index < privateCount_ ? privates_[index].get() : nullptr;
}

Location Wave::locate(int lane, const Operand& pointer, Bits address, std::uint64_t bytes, Use use) {
    Bits base = 0;
    if (run.platform.isIgc) {
        address &= ~kIgcGenericTag;
        if (pointer.addressSpace >= kFirstIgcBinding) {
            const std::optional<Bits> bound = valueOfBinding(run, pointer.addressSpace);
            if (!bound) {
                unsupported("a buffer that IGC's metadata does not name");
                return {};
            }
            address = *bound + static_cast<std::uint32_t>(address);
        }
    }
    if (run.platform.isIgc && pointer.addressSpace == kLocalAddressSpace &&
        (address & ~kIgcLocalTag) >> kNarrowShift == 0) {
        address &= ~kIgcLocalTag;
        lastObject_ = {0, &run.flatLocalMemory()};
    } else if (base = baseOf(address); base != lastObject_.first || lastObject_.second == nullptr) {
        lastObject_ = {base, objectAt(base)};
    }

    Object* object = lastObject_.second;
    const std::uint64_t offset = address - base;
    if (object == nullptr || (use != Use::Read && object->isReadOnly))
        return refuseAccess(lane, object, address, bytes, use);
    if (offset >= object->size() || bytes > object->size() - offset) {
        if (offset < object->limit && bytes <= object->limit - offset)
            object->growTo(std::min(object->limit, std::max(std::bit_ceil(offset + bytes), kLeastGrowth)));
        // Compilers widen a load to its alignment, since that cannot reach another page.
        else if (offset < object->size() && use == Use::Read && bytes <= current_->alignment &&
                 !run.options.isReference)
            bytes = object->size() - offset;
        // IGC reads ahead through a binding, whose bounds the hardware checks.
        else if (use == Use::Read && pointer.addressSpace >= kFirstIgcBinding && run.platform.isIgc)
            return {.object = object,
                    .at = std::min(offset, object->size()),
                    .bytes = object->size() - std::min(offset, object->size())};
        else
            return refuseAccess(lane, object, address, bytes, use);
    }
    object->extent = std::max(object->extent, offset + bytes);
    return {.object = object,
            .at = offset + (object->kind == Object::Kind::Private ? lane * object->size() : 0),
            .bytes = bytes};
}

Location Wave::refuseAccess(int lane, const Object* object, Bits address, std::uint64_t bytes, Use use) {
    const std::string access = verbOf(use) + std::to_string(bytes) + (bytes == 1 ? " byte" : " bytes");
    const auto variable = run.program.variables.find(baseOf(address));
    if (object == nullptr && variable != run.program.variables.end())
        unsupported("the variable " + variable->second->name + ", whose contents are not known");
    else if (object != nullptr && object->kind == Object::Kind::Internal && object->limit > 0 &&
             address >= baseOf(address))
        fault(lane, Fault::Kind::Limit, "needs more " + object->name + " than the interpreter has");
    else if (object == nullptr)
        fault(lane, Fault::Kind::OutOfBuffer,
              access + (address < kNarrowMargin ? " through a null pointer"
                                                : " at an address that is in no object"));
    else if (use != Use::Read && object->isReadOnly)
        fault(lane, Fault::Kind::OutOfVariable, access + " of the constant '" + object->name + "'");
    else
        fault(lane,
              object->kind == Object::Kind::Buffer    ? Fault::Kind::OutOfBuffer
              : object->kind == Object::Kind::Private ? Fault::Kind::OutOfPrivate
                                                      : Fault::Kind::OutOfVariable,
              access + " out of bounds, at offset " +
                  std::to_string(static_cast<std::int64_t>(address - baseOf(address))) + " of " +
                  (object->name.empty() ? "a private variable" : "'" + object->name + "'") +
                  (object->limit > 0 ? "" : ", which has " + std::to_string(object->size()) + " bytes"));
    return {};
}

/// Groups are taken to be in order once the later one has used an atomic, as in a reduction's last block.
bool Wave::isOrderedAfter(Accesses::Access earlier, int lane) const {
    if (earlier.workItem == kNobody || earlier.workItem == workItem(lane))
        return true;
    if (earlier.workItem / run.dispatch.itemsOfGroup() != run.group)
        return earlier.time < run.lastAtomic;
    return earlier.time < run.lastBarrier ||
           (earlier.workItem - workItem(0) < run.waveSize && earlier.time < lastSynchronization_);
}

void Wave::checkForRace(int lane, const Location& location, Use use, bool changes) {
    Object& object = *location.object;
    if (const std::size_t end = location.at + location.bytes; end > object.accesses.size())
        object.accesses.resize(std::min<std::size_t>(2 * end, object.size()));
    const Accesses::Access now{.workItem = workItem(lane),
                               .time = run.time,
                               .isAtomic = current_->has(Instruction::Synchronizes) || use == Use::Update};
    const auto meets = [&](Accesses::Access earlier) {
        const bool isExempt = run.options.racesWithAtomics ? now.isAtomic && earlier.isAtomic
                                                           : now.isAtomic || earlier.isAtomic;
        return changes && !isExempt && !isOrderedAfter(earlier, lane);
    };
    for (Accesses& byte : std::span(object.accesses).subspan(location.at, location.bytes)) {
        const bool meetsWrite = meets(byte.write);
        if (meetsWrite || (use != Use::Read && meets(byte.read))) {
            fault(lane, Fault::Kind::Race,
                  "has a data race: it " + verbOf(use) + "offset " + std::to_string(location.at) + " of '" +
                      object.name + "', which work-item " +
                      nameOfWorkItem((meetsWrite ? byte.write : byte.read).workItem, run.dispatch) +
                      (meetsWrite ? " writes" : " reads") + " with no barrier between them");
            return;
        }
        if (use != Use::Read)
            byte.write = now;
        else if (!now.isAtomic && isOrderedAfter(byte.read, lane))
            byte.read = now;
    }
}

} // namespace irscope::worker::interpreter
