// What IGC's library calls once it is imported (`__builtin_IB_*`), and the intrinsics that those become.
#include "core/worker/interpreter/Arguments.h"
#include "core/worker/interpreter/operations/Accesses.h"
#include "core/worker/interpreter/operations/Images.h"
#include "core/worker/interpreter/operations/SubGroups.h"

// NOLINTBEGIN(performance-inefficient-string-concatenation): the table is made once
namespace irscope::worker::interpreter {
namespace {

constexpr Prefix kBuiltIn{"__builtin_IB_"};
constexpr Prefix kGenIsa{"llvm.genx.GenISA."};

/// A load outside an image gives zeros, as a sampler that clamps to the border does.
constexpr Bits kBorderSampler = kPlainSampler | 4;
constexpr unsigned kSamplerShift = 16;

void addIgcWorkItems(Table& table) {
    for (const std::string name : {"get_group_id", "get_local_size", "get_enqueued_local_size",
                                   "get_num_groups", "get_global_size", "get_global_offset", "get_work_dim"})
        table[kBuiltIn + name] = table.at("cl " + name);
    for (std::int64_t dimension = 0; const char* axis : {"x", "y", "z"})
        table[kBuiltIn + "get_local_id_" + axis] = with(table.at("cl get_local_id"), dimension++);
    alias(table, kBuiltIn,
          {{"get_simd_id", "cl get_sub_group_local_id"},
           {"get_simd_size", "cl get_max_sub_group_size"},
           {"thread_group_barrier", "barrier"},
           {"sub_group_barrier", "wave barrier"},
           {"memfence", "fence"},
           {"typedmemfence", "fence"},
           {"flush_sampler_cache", "fence"},
           {"eu_thread_pause", "fence"}});
    alias(table, kGenIsa,
          {{"simdLaneId", "cl get_sub_group_local_id"},
           {"simdSize", "cl get_max_sub_group_size"},
           {"hw.thread.id", "cl get_sub_group_id"},
           {"hw.thread.id.alloca", "cl get_sub_group_id"},
           {"threadgroupbarrier", "barrier"},
           {"wavebarrier", "wave barrier"},
           {"memoryfence", "fence"},
           {"typedmemoryfence", "fence"},
           {"LSCFence", "fence"},
           {"flushsampler", "fence"},
           {"CatchAllDebugLine", "fence"},
           {"GetBufferPtr", "zero"}});
}

Bits joined(const Element& x, std::size_t low) {
    return x.u(low) | x.u(low + 1) << 32;
}

/// Gives a result of 64 bits as two halves, the low one first.
template <typename Function>
void givePair(Wave& wave, const Instruction& instruction) {
    runPart(wave, instruction, each([](Element& x) { return Function()(x); }), instruction.result.slice(0, 1),
            instruction.operands);
    runPart(wave, instruction, each([](Element& x) { return Function()(x) >> 32; }),
            instruction.result.slice(1, 1), instruction.operands);
}

template <typename Function>
Operation pairOf(Function /*function*/) {
    return {givePair<Function>};
}

void addIgcArithmetic(Table& table) {
    alias(table, kBuiltIn,
          {{"fmax", "llvm.maxnum"},
           {"fmin", "llvm.minnum"},
           {"dmax", "llvm.maxnum"},
           {"dmin", "llvm.minnum"},
           {"HMAX", "llvm.maxnum"},
           {"HMIN", "llvm.minnum"},
           {"frnd_ni", "llvm.floor"},
           {"frnd_pi", "llvm.ceil"},
           {"frnd_zi", "llvm.trunc"},
           {"frnd_ne", "llvm.rint"},
           {"native_powrf", "llvm.pow"},
           {"fma", "llvm.fma"},
           {"fmah", "llvm.fma"},
           {"ieee_sqrt", "llvm.sqrt"},
           {"ieee_divide", "fdiv"},
           {"bfrev", "llvm.bitreverse"},
           {"popcount_1u32", "llvm.ctpop"},
           {"popcount_1u16", "llvm.ctpop"},
           {"popcount_1u8", "llvm.ctpop"}});
    for (const std::string name : {"sin", "cos", "exp2", "log2", "sqrt"})
        for (const char type : {'f', 'h', 'd'})
            table[kBuiltIn + "native_" + name + type] = table.at("cl " + name);
    alias(table, kGenIsa,
          {{"fsat", "saturate"},
           {"frc", "fraction"},
           {"rsq", "cl rsqrt"},
           {"ROUNDNE", "llvm.rint"},
           {"imulH", "signed mulhi"},
           {"umulH", "unsigned mulhi"},
           {"bfrev", "llvm.bitreverse"},
           {"IEEE.Sqrt", "llvm.sqrt"},
           {"IEEE.Divide", "fdiv"}});
    for (const auto& [name, original] : {std::pair<std::string, const char*>("add", "fadd"),
                                         {"mul", "fmul"},
                                         {"fma", "llvm.fma"},
                                         {"uitof", "uitofp"},
                                         {"itof", "sitofp"},
                                         {"ftof", "fptrunc"}})
        for (const auto& [mode, rounding] : {std::pair("rte", FE_TONEAREST), std::pair("rtz", FE_TOWARDZERO),
                                             std::pair("rtp", FE_UPWARD), std::pair("rtn", FE_DOWNWARD)})
            table[kGenIsa + name + '.' + mode] = table["GenISA_" + name + '_' + mode] =
                rounded(table.at(original), rounding);

    table[kGenIsa + "add.pair"] = pairOf([](Element& x) { return joined(x, 0) + joined(x, 2); });
    table[kGenIsa + "sub.pair"] = pairOf([](Element& x) { return joined(x, 0) - joined(x, 2); });
    table[kGenIsa + "mul.pair"] = pairOf([](Element& x) { return joined(x, 0) * joined(x, 2); });
    table[kGenIsa + "uaddc"] = pairOf([](Element& x) { return x.u(0) + x.u(1); });
    table[kGenIsa + "ptr.to.pair"] = pairOf([](Element& x) { return x.u(0); });
    table[kGenIsa + "pair.to.ptr"] = each([](Element& x) { return joined(x, 0); });
}

/// The second operand is the address, or for `atomicraw` an offset, and the last is IGC's `AtomicOp`.
void rawAtomic(Wave& wave, const Instruction& instruction) {
    constexpr std::array kNames{"cl atomic_add",
                                "cl atomic_sub",
                                "cl atomic_inc",
                                "cl atomic_dec",
                                "",
                                "",
                                "cl atomic_xchg",
                                "",
                                "cl atomic_and",
                                "cl atomic_or",
                                "cl atomic_xor",
                                "atomicrmw min",
                                "atomicrmw max",
                                "atomicrmw umax",
                                "atomicrmw umin",
                                "",
                                "atomicrmw fmin",
                                "atomicrmw fmax",
                                "",
                                "atomicrmw fadd",
                                "atomicrmw fsub"};
    Operand pointer = instruction.operands[1];
    pointer.addressSpace = instruction.operands[0].addressSpace;
    const Bits code = wave.in(instruction.operands[3]).bits[0];
    if (instruction.immediate != 0)
        runPart(wave, instruction, operationNamed("cmpxchg"), instruction.result,
                {pointer, instruction.operands[2], instruction.operands[3]});
    else if (code < kNames.size() && *kNames.at(code) != '\0')
        runPart(wave, instruction, operationNamed(kNames.at(code)), instruction.result,
                {pointer, instruction.operands[2]});
    else
        wave.unsupported("IGC's atomic operation " + std::to_string(code));
}

void addIgcAccesses(Table& table) {
    for (const std::string space : {"global", "local"}) {
        const auto add = [&](const std::string& name, const char* type, const std::string& original) {
            table[kBuiltIn + "atomic_" + name + '_' + space + type] = table.at(original);
        };
        for (const std::string name :
             {"add", "sub", "inc", "dec", "xchg", "cmpxchg", "and", "or", "xor", "min", "max"})
            for (const char* type : {"_i32", "_i64"})
                add(name, type, "cl atomic_" + name);
        for (const std::string name : {"min", "max"})
            for (const char* type : {"_u32", "_u64"})
                add(name, type, "atomicrmw u" + name);
        for (const std::string name : {"add", "sub", "min", "max"})
            add(name, "_f32", "atomicrmw f" + name);
    }
    for (const std::string suffix : {"atomicraw", "atomicrawA64"}) {
        table[kGenIsa + "int" + suffix] = table[kGenIsa + "float" + suffix] = {rawAtomic};
        table[kGenIsa + "icmpxchg" + suffix] = with({rawAtomic}, 1);
    }
    for (const std::string from : {"global", "constant", "local", "private", "generic"})
        table[kBuiltIn + "memcpy_" + from + "_to_private"] = table[kBuiltIn + "memcpy_private_to_" + from] =
            table.at("llvm.memcpy");
}

/// The second operand is IGC's `WaveOps`. The immediate is 1 for a scan, whose third says if it is inclusive.
void scanForIgc(Wave& wave, const Instruction& instruction) {
    constexpr std::array kSteps{"add", "mul", "llvm.umin", "llvm.umax", "llvm.smin",   "llvm.smax",  "or",
                                "xor", "and", "fadd",      "fmul",      "llvm.minnum", "llvm.maxnum"};
    const Bits code = wave.in(instruction.operands[1]).bits[0];
    if (code >= kSteps.size()) {
        wave.unsupported("IGC's wave operation " + std::to_string(code));
        return;
    }
    const Scan scan = instruction.immediate == 0                      ? Scan::Reduce
                      : wave.in(instruction.operands[2]).bits[0] != 0 ? Scan::Inclusive
                                                                      : Scan::Exclusive;
    scanLanes(wave, instruction.result, instruction.operands[0], kSteps.at(code), scan);
}

/// A lane's elements lie a wave's size apart. With a second operand, that is stored.
void accessBlock(Wave& wave, const Instruction& instruction) {
    const Operand& pointer = instruction.operands[0];
    const bool stores = instruction.operands.size() > 1;
    const Operand& values = stores ? instruction.operands[1] : instruction.result;
    for (std::uint32_t element = 0; element < values.count; ++element)
        for (const int lane : EachLane{wave.active()})
            if (const std::optional<Bits> start = addressIn(wave, pointer, lane))
                (stores ? storeOperand : loadOperand)(wave, lane, pointer,
                                                      *start + (Bits{element} * wave.run.waveSize + lane) *
                                                                   values.type.bytes(),
                                                      values.slice(element, 1));
}

/// The lanes of the second operand follow those of the first, and the third says how far on to read.
void shuffleDown(Wave& wave, const Instruction& instruction) {
    wave.synchronize();
    const Bits size = wave.run.waveSize;
    for (const int lane : EachLane{wave.active()}) {
        const Bits source = lane + wave.in(instruction.operands[2]).bits[lane];
        const bool isActive = source < 2 * size && (wave.active() >> source % size & 1) != 0;
        wave.out(instruction.result)
            .set(lane, isActive
                           ? wave.in(instruction.operands[source / size])[static_cast<int>(source % size)]
                           : Value{.undef = instruction.result.type.mask()});
    }
}

void addIgcSubGroups(Table& table) {
    for (const std::string access : {"simd_block_read_", "simd_block_write_"})
        for (const char* count : {"1", "2", "4", "8", "16"})
            for (const char* type : {"", "_b", "_h", "_l"})
                table[kBuiltIn + access + count + "_global" + type] =
                    table[kBuiltIn + access + count + "_local" + type] = {accessBlock};
    table[kGenIsa + "simdBlockRead"] = table[kGenIsa + "simdBlockWrite"] = {accessBlock};
    for (const char* type : {"", "_us", "_uc"})
        table[kBuiltIn + "simd_shuffle_down" + type] = {shuffleDown};
    table[kGenIsa + "simdShuffleDown"] = {shuffleDown};
    for (const char* type : {"", "_f", "_h", "_us", "_b", "_c", "_df"})
        table[kBuiltIn + "simd_shuffle" + type] = table.at("cl sub_group_shuffle");
    table[kGenIsa + "WaveShuffleIndex"] = table.at("cl sub_group_shuffle");
    table[kGenIsa + "simdShuffleXor"] = table.at("cl sub_group_shuffle_xor");
    table[kGenIsa + "WaveAll"] = {scanForIgc};
    table[kGenIsa + "WavePrefix"] = with({scanForIgc}, 1);
    table[kBuiltIn + "WaveBallot"] =
        table[kGenIsa + "WaveBallot"] = {[](Wave& wave, const Instruction& instruction) {
            runPart(wave, instruction, operationNamed("cl sub_group_ballot"), instruction.result,
                    {instruction.operands[0]});
        }};
}

/// The operands are the image, the sampler if the immediate is 1, and the coordinates.
void readThroughLibrary(Wave& wave, const Instruction& instruction) {
    const Coordinates coordinates = elementsOf(instruction.operands.at(1 + instruction.immediate));
    for (const int lane : EachLane{wave.active()})
        readImage(wave, lane, wave.in(instruction.operands[0]).bits[lane],
                  instruction.immediate != 0 ? wave.in(instruction.operands[1]).bits[lane] : kBorderSampler,
                  coordinates, instruction.result);
}

/// The library writes every kind of image through one function, which takes the channels' bits as integers.
void writeThroughLibrary(Wave& wave, const Instruction& instruction) {
    Operand channels = instruction.operands[2];
    channels.type = kFloat;
    for (const int lane : EachLane{wave.active()})
        writeImage(wave, lane, wave.in(instruction.operands[0]).bits[lane],
                   elementsOf(instruction.operands[1]), elementsOf(channels));
}

/// The values that the address spaces of the operands stand for, in their order. There must be `count`.
std::vector<Bits> bindingsOf(Wave& wave, const Instruction& instruction, std::size_t count) {
    std::vector<Bits> values;
    for (const Operand& operand : instruction.operands)
        if (const std::optional<Bits> value = valueOfBinding(wave.run, operand.addressSpace))
            values.push_back(*value);
    if (values.size() != count)
        wave.unsupported("an image or a sampler that IGC's metadata does not name");
    return values;
}

void addIgcImages(Table& table) {
    for (const std::string kind : {"2d", "3d"}) {
        table[kBuiltIn + "OCL_" + kind + "_sample_l"] = with({readThroughLibrary}, 1);
        table[kBuiltIn + "OCL_" + kind + "_ld"] =
            table[kBuiltIn + "OCL_" + kind + "_ldui"] = {readThroughLibrary};
        table[kBuiltIn + "write_" + kind + "_ui"] = {writeThroughLibrary};
        table["__builtin_spirv_OpSampledImage_img" + kind + "_ro_i64"] =
            each([](Element& x) { return x.u(0) | x.u(1) << kSamplerShift; });
    }
    for (const std::string name : {"get_image_width", "get_image_height", "get_image_depth"})
        table[kBuiltIn + name] = table.at("cl " + name);
    table[kBuiltIn + "get_image"] = each([](Element& x) { return x.u(0) & lowBits(kSamplerShift); });
    table[kBuiltIn + "get_sampler"] = each([](Element& x) { return x.u(0) >> kSamplerShift; });
    table[kBuiltIn + "get_snap_wa_reqd"] = table.at("zero");
    table[kBuiltIn + "is_normalized_coords"] = each([](Element& x) { return x.u(0) & 1; });
    // IGC numbers the modes otherwise than OpenCL C does.
    table[kBuiltIn + "get_address_mode"] =
        each([](Element& x) { return std::array{0, 2, 1, 3, 4, 0, 0, 0}.at(x.u(0) >> 1 & 7); });

    table[kGenIsa + "sampleLptr"] = {[](Wave& wave, const Instruction& instruction) {
        const std::vector<Bits> bound = bindingsOf(wave, instruction, 2);
        const std::vector<Operand>& in = instruction.operands;
        for (const int lane : EachLane{wave.active()})
            readImage(wave, lane, bound[0], bound[1], {in[1], in[2], in[3]}, instruction.result);
    }};
    table[kGenIsa + "ldptr"] = {[](Wave& wave, const Instruction& instruction) {
        const std::vector<Bits> bound = bindingsOf(wave, instruction, 1);
        const std::vector<Operand>& in = instruction.operands;
        for (const int lane : EachLane{wave.active()})
            readImage(wave, lane, bound[0], kBorderSampler, {in[0], in[1], in[3]}, instruction.result);
    }};
    table[kGenIsa + "typedwrite"] = {[](Wave& wave, const Instruction& instruction) {
        const std::vector<Bits> bound = bindingsOf(wave, instruction, 1);
        const std::vector<Operand>& in = instruction.operands;
        for (const int lane : EachLane{wave.active()})
            writeImage(wave, lane, bound[0], {in[1], in[2], in[3]}, {in.begin() + 5, in.end()});
    }};
}

} // namespace

void addIgc(Table& table) {
    addIgcWorkItems(table);
    addIgcArithmetic(table);
    addIgcAccesses(table);
    addIgcSubGroups(table);
    addIgcImages(table);
}

} // namespace irscope::worker::interpreter
// NOLINTEND(performance-inefficient-string-concatenation)
