// Addresses, loads, stores and atomics.
#include "core/worker/interpreter/operations/Accesses.h"

#include "core/worker/interpreter/Arguments.h"

namespace irscope::worker::interpreter {
namespace {

/// Room for the elements of one access. Only one is under way at a time.
std::span<Value> scratchValues(std::size_t count) {
    static std::vector<Value> values;
    values.resize(std::max(values.size(), count));
    return std::span(values).first(count);
}

/// The immediate is the size of an element, and the operand their number.
void allocatePrivate(Wave& wave, const Instruction& instruction) {
    Bits count = 0;
    for (const int lane : EachLane{wave.active()})
        count = std::max(count, std::min(wave.in(instruction.operands[0]).bits[lane], lowBits(32)));
    const Bits address = wave.allocate(instruction.name, count * instruction.immediate);
    for (const int lane : EachLane{wave.active()})
        wave.out(instruction.result).set(lane, {.bits = address});
}

/// The immediate is the constant part, and the list has the stride of each further operand.
void offsetPointer(Wave& wave, const Instruction& instruction) {
    const Bits mask = instruction.result.type.mask();
    for (std::uint32_t element = 0; element < instruction.result.count; ++element) {
        Register& result = wave.out(instruction.result, element);
        result.copy(wave.in(instruction.operands[0], element), wave.active());
        for (const int lane : EachLane{wave.active()})
            result.bits[lane] = (result.bits[lane] + instruction.immediate) & mask;
        for (std::size_t index = 1; index < instruction.operands.size(); ++index) {
            const Register& steps = wave.in(instruction.operands[index], element);
            const unsigned width = instruction.operands[index].type.bits;
            const auto stride = static_cast<Bits>(instruction.list[index - 1]);
            for (const int lane : EachLane{wave.active()})
                result.bits[lane] =
                    (result.bits[lane] + signExtended(steps.bits[lane], width) * stride) & mask;
            result.poisonLanes |= steps.poisonLanes & wave.active();
            for (const int lane : EachLane{steps.undefLanes & wave.active()})
                if (steps.undef[lane] != 0)
                    result.set(lane,
                               {.bits = result.bits[lane], .undef = mask, .isPoison = result[lane].isPoison});
        }
    }
}

/// Whether the lane's pointer is defined, and as aligned as the instruction says.
bool isUsable(Wave& wave, const Instruction& instruction, const Operand& pointer, int lane) {
    const Register& addresses = wave.in(pointer);
    if (((addresses.undefLanes | addresses.poisonLanes) & only(lane)) != 0 && !addressIn(wave, pointer, lane))
        return false;
    // What IGC says of the alignment of an offset into a binding, it does not rely on.
    if ((addresses.bits[lane] & (instruction.alignment - 1)) == 0 ||
        (wave.run.platform.isIgc && pointer.addressSpace >= kFirstIgcBinding))
        return true;
    wave.fault(lane, Fault::Kind::Misaligned,
               "accesses " + wave.describe(pointer, lane) + ", which is not aligned to " +
                   std::to_string(instruction.alignment) + " bytes as the instruction says");
    return false;
}

void noteSynchronization(Wave& wave, const Instruction& instruction) {
    if (instruction.has(Instruction::Synchronizes))
        wave.run.lastAtomic = ++wave.run.time;
}

/// In this and in a store, the immediate is added to the address, for a field of a structure.
void loadLanes(Wave& wave, const Instruction& instruction) {
    const Operand& pointer = instruction.operands[0];
    noteSynchronization(wave, instruction);
    for (const int lane : EachLane{wave.active()})
        if (isUsable(wave, instruction, pointer, lane))
            loadOperand(wave, lane, pointer, wave.in(pointer).bits[lane] + instruction.immediate,
                        instruction.result);
}

void storeLanes(Wave& wave, const Instruction& instruction) {
    const Operand& pointer = instruction.operands[1];
    const auto store = [&](int lane) {
        if (isUsable(wave, instruction, pointer, lane))
            storeOperand(wave, lane, pointer, wave.in(pointer).bits[lane] + instruction.immediate,
                         instruction.operands[0]);
    };
    if (instruction.has(Instruction::Synchronizes))
        std::ranges::for_each(wave.turns(), store);
    else
        for (const int lane : EachLane{wave.active()})
            store(lane);
}

/// `change` is given the old value of each element and its index, and returns the new one.
void updateLanes(Wave& wave, const Instruction& instruction, std::uint32_t count, auto change) {
    const Operand& pointer = instruction.operands[0];
    const Scalar type = instruction.result.type;
    wave.run.lastAtomic = ++wave.run.time;
    for (const int lane : wave.turns()) {
        const std::optional<Bits> address = addressIn(wave, pointer, lane);
        const Location location =
            address ? wave.locate(lane, pointer, *address, count * type.bytes(), Use::Update) : Location();
        if (location.object == nullptr)
            continue;
        wave.noteAccess(lane, location, Use::Update);
        location.object->accessedType = location.object->accessedType.value_or(type);
        for (std::uint32_t element = 0; element < count; ++element) {
            const std::uint64_t at = location.at + element * type.bytes();
            const Value old = location.object->load(at, type);
            location.object->store(at, type, change(old, element, lane));
            wave.out(instruction.result, element).set(lane, old);
        }
    }
}

void readModifyWrite(Wave& wave, const Instruction& instruction) {
    // Sums of floats depend on their order.
    wave.run.outcome.isInexact |= instruction.result.type.isFloat();
    const Operation step{.formula = instruction.formula};
    updateLanes(wave, instruction, instruction.result.count, [&](Value old, std::uint32_t element, int lane) {
        const Value value = instruction.immediate != 0
                                ? Value{.bits = static_cast<Bits>(instruction.immediate)}
                                : wave.in(instruction.operands[1], element)[lane];
        return step.formula != nullptr ? combine(wave, step, instruction.result.type, old, value) : value;
    });
}

/// With a second element in the result, that says whether it succeeded.
void compareAndExchange(Wave& wave, const Instruction& instruction) {
    updateLanes(wave, instruction, 1, [&](Value old, std::uint32_t, int lane) {
        const Value expected = wave.in(instruction.operands[1])[lane];
        Value succeeds{.bits = old.bits == expected.bits ? 1U : 0U};
        taint(succeeds, old);
        taint(succeeds, expected);
        succeeds.undef &= 1;
        if (instruction.result.count > 1)
            wave.out(instruction.result, 1).set(lane, succeeds);
        return succeeds.bits != 0 ? wave.in(instruction.operands[2])[lane] : old;
    });
}

/// The place that `llvm.memcpy` or `llvm.memset` goes to or comes from. There is none for no bytes.
Location locateBytes(Wave& wave, const Instruction& instruction, std::size_t operand, int lane, Use use) {
    const std::optional<Bits> count = wave.decisive(wave.in(instruction.operands[2])[lane], lane, "a length");
    const Operand& pointer = instruction.operands[operand];
    const std::optional<Bits> address =
        count.value_or(0) != 0 ? addressIn(wave, pointer, lane) : std::nullopt;
    return address && count ? wave.locate(lane, pointer, *address, *count, use) : Location();
}

void copyBytes(Wave& wave, const Instruction& instruction) {
    for (const int lane : EachLane{wave.active()}) {
        const Location from = locateBytes(wave, instruction, 1, lane, Use::Read);
        const Location to =
            from.object != nullptr ? locateBytes(wave, instruction, 0, lane, Use::Write) : Location();
        if (to.object == nullptr)
            continue;
        wave.noteAccess(lane, from, Use::Read);
        wave.noteAccess(lane, to, Use::Write,
                        to.object->bytesAt(to.at, to.bytes) != from.object->bytesAt(from.at, from.bytes));
        to.object->copy(to.at, *from.object, from.at, from.bytes);
    }
}

void setBytes(Wave& wave, const Instruction& instruction) {
    for (const int lane : EachLane{wave.active()}) {
        const Location to = locateBytes(wave, instruction, 0, lane, Use::Write);
        if (to.object != nullptr)
            wave.noteAccess(lane, to, Use::Write, /*changes=*/false);
        for (std::uint64_t offset = 0; offset < to.bytes; ++offset)
            to.object->store(to.at + offset, {.bits = 8}, wave.in(instruction.operands[1])[lane]);
    }
}

/// The pointer is the last operand. Before LLVM 22 a size comes first.
void startLifetime(Wave& wave, const Instruction& instruction) {
    for (const int lane : EachLane{wave.active()}) {
        const Value address = wave.in(instruction.operands.back())[lane];
        if (address.isDefined() && isPrivate(address.bits) && address.bits == baseOf(address.bits))
            wave.forgetPrivate(address.bits, lane);
    }
}

void addAtomics(Table& table) {
    for (const auto& [name, step] :
         std::initializer_list<std::pair<const char*, const char*>>{{"add", "add"},
                                                                    {"sub", "sub"},
                                                                    {"and", "and"},
                                                                    {"or", "or"},
                                                                    {"xor", "xor"},
                                                                    {"min", "llvm.smin"},
                                                                    {"max", "llvm.smax"},
                                                                    {"umin", "llvm.umin"},
                                                                    {"umax", "llvm.umax"},
                                                                    {"fadd", "fadd"},
                                                                    {"fsub", "fsub"},
                                                                    {"fmin", "llvm.minnum"},
                                                                    {"fmax", "llvm.maxnum"},
                                                                    {"fminimum", "llvm.minimum"},
                                                                    {"fmaximum", "llvm.maximum"},
                                                                    {"usub_sat", "llvm.usub.sat"}})
        table[std::string("atomicrmw ") + name] = atomically(table.at(step));
    table["atomicrmw xchg"] = atomically({});
    table["atomicrmw nand"] = atomically(each([](Element& x) { return ~(x.u(0) & x.u(1)); }));
    table["atomicrmw uinc_wrap"] =
        atomically(each([](Element& x) { return x.u(0) >= x.u(1) ? 0 : x.u(0) + 1; }));
    table["atomicrmw udec_wrap"] =
        atomically(each([](Element& x) { return x.u(0) == 0 || x.u(0) > x.u(1) ? x.u(1) : x.u(0) - 1; }));
    table["atomicrmw usub_cond"] =
        atomically(each([](Element& x) { return x.u(0) >= x.u(1) ? x.u(0) - x.u(1) : x.u(0); }));
    table["cmpxchg"] = {compareAndExchange};
}

} // namespace

bool loadValues(Wave& wave, int lane, const Operand& pointer, Bits address, Scalar type,
                std::span<Value> values) {
    const unsigned stride = type.bytes();
    const Location location = wave.locate(lane, pointer, address, values.size() * stride, Use::Read);
    if (location.object == nullptr)
        return false;
    wave.noteAccess(lane, location, Use::Read);
    if (!location.object->accessedType)
        location.object->accessedType = type;
    for (std::uint64_t offset = 0; Value& value : values) {
        value = offset < location.bytes ? location.object->load(location.at + offset, type) : Value();
        if (offset + stride > location.bytes)
            value.undef |= type.mask() & ~lowBits(8 * (location.bytes - std::min(offset, location.bytes)));
        offset += stride;
    }
    return true;
}

bool storeValues(Wave& wave, int lane, const Operand& pointer, Bits address, Scalar type,
                 std::span<const Value> values) {
    const unsigned stride = type.bytes();
    const Location location = wave.locate(lane, pointer, address, values.size() * stride, Use::Write);
    Object* object = location.object;
    if (object == nullptr)
        return false;
    if (object->isResult && wave.run.options.isReference &&
        std::ranges::all_of(values, [&](Value value) { return value.undef == type.mask(); })) {
        wave.fault(lane, Fault::Kind::Uninitialized,
                   "writes an uninitialised value to '" + object->name + "'");
        return false;
    }
    if (!object->accessedType)
        object->accessedType = type;
    bool changes = false;
    for (std::uint64_t at = location.at; const Value& value : values) {
        changes |= wave.run.options.findsRaces && object->load(at, type) != value;
        object->store(at, type, value);
        at += stride;
    }
    wave.noteAccess(lane, location, Use::Write, changes);
    return true;
}

void loadOperand(Wave& wave, int lane, const Operand& pointer, Bits address, const Operand& result) {
    const std::span<Value> values = scratchValues(result.count);
    if (loadValues(wave, lane, pointer, address, result.type, values))
        for (std::uint32_t element = 0; element < result.count; ++element)
            wave.out(result, element).set(lane, values[element]);
}

void storeOperand(Wave& wave, int lane, const Operand& pointer, Bits address, const Operand& value) {
    const std::span<Value> values = scratchValues(value.count);
    for (std::uint32_t element = 0; element < value.count; ++element)
        values[element] = wave.in(value, element)[lane];
    storeValues(wave, lane, pointer, address, value.type, values);
}

Operation atomically(const Operation& step) {
    return {.run = readModifyWrite, .formula = step.formula};
}

void addAccesses(Table& table) {
    table["alloca"] = {allocatePrivate};
    table["getelementptr"] = {offsetPointer};
    table["load"] = {loadLanes};
    table["store"] = {storeLanes};
    table["llvm.memcpy"] = table["llvm.memcpy.inline"] = table["llvm.memmove"] = {copyBytes};
    table["llvm.memset"] = table["llvm.memset.inline"] = {setBytes};
    table["llvm.lifetime.start"] = {startLifetime};
    table["is local"] = each([](Element& x) { return isLocal(x.u(0)); });
    table["is private"] = each([](Element& x) { return isPrivate(x.u(0)); });
    addAtomics(table);
}

} // namespace irscope::worker::interpreter
