#include "core/worker/record/Fingerprint.h"

#include "core/worker/Compat.h"
#include "core/worker/record/Hasher.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/ValueSymbolTable.h>

#include <xxhash.h>

namespace irscope::worker {
namespace {

/// Reaches the bits in which a value keeps its alignment, predicate, ordering or calling convention.
struct SubclassData : llvm::Value {
    static unsigned of(const llvm::Value& value) {
        return (value.*&SubclassData::getSubclassDataFromValue)();
    }
};

/// The table of a function's names holds the address and the hash of each. To read the names themselves
/// would cost a wait for memory each. All that this misses is two values that trade their very name objects.
struct NameTable : llvm::StringMapImpl {
    static Fingerprint fingerprintOf(const llvm::ValueSymbolTable& names) {
        static_assert(sizeof names <=
                      sizeof(llvm::StringMapImpl) + 2 * sizeof(void*)); // the map, and then two numbers
        const auto& map = reinterpret_cast<const llvm::StringMapImpl&>(names);
        const std::size_t buckets = map.getNumBuckets();
        return buckets == 0 ? 0
                            : XXH3_64bits(static_cast<const void*>(map.*&NameTable::TheTable),
                                          (buckets + 1) * sizeof(void*) + buckets * sizeof(unsigned));
    }
};

unsigned bitsOf(const llvm::Instruction& instruction) {
    return instruction.getOpcode() | instruction.getRawSubclassOptionalData() << 8 |
           SubclassData::of(instruction) << 16;
}

bool isLocal(const llvm::Value& value) {
    return llvm::isa<llvm::Instruction, llvm::Argument, llvm::BasicBlock>(value);
}

/// By opcode, for `IrHasher::addImmediates`.
constexpr auto kHasImmediates = [] {
    using enum llvm::Instruction::TermOps;
    using enum llvm::Instruction::MemoryOps;
    using enum llvm::Instruction::OtherOps;
    std::array<bool, OtherOpsEnd> has{};
    for (const unsigned opcode : std::initializer_list<unsigned>{
             Call, Invoke, CallBr, GetElementPtr, Alloca, PHI, ShuffleVector, ExtractValue, InsertValue,
             Switch, Load, Store, Fence, AtomicRMW, AtomicCmpXchg})
        has.at(opcode) = true;
    return has;
}();

constexpr std::size_t kAddressesOfInstruction = 3;

/// A walk along links would wait for memory at each one. This has the processor fetch what the last walk
/// read, a little ahead of the present one.
class Prefetcher {
public:
    explicit Prefetcher(llvm::ArrayRef<const void*> addresses) : rest_(addresses) {
        for (int count = 0; count < kInstructionsAhead; ++count)
            advance();
    }

    void advance() {
        if (rest_.size() < kAddressesOfInstruction)
            return;
#pragma GCC unroll 3
        for (const void* address : rest_.take_front(kAddressesOfInstruction))
            __builtin_prefetch(address);
        rest_ = rest_.drop_front(kAddressesOfInstruction);
    }

private:
    static constexpr int kInstructionsAhead = 16;
    llvm::ArrayRef<const void*> rest_;
};

/// The end of a loop over them would be mispredicted often. So the first, the middle and the last are always
/// read.
[[gnu::always_inline]] inline void addAddressesOfOperands(const llvm::Instruction& instruction,
                                                          Hasher& hasher) {
    const unsigned count = instruction.getNumOperands();
    if (count == 0)
        return;
    const llvm::Use* uses = instruction.op_begin();
    hasher.add(count, uses[0].get(), uses[count / 2].get(), uses[count - 1].get());
    if (count > 3)
        for (const llvm::Use& use : instruction.operands())
            hasher.add(use.get());
}

class IrHasher : public Hasher {
public:
    /// With `locals`, local values are appended there, and only their types are hashed.
    explicit IrHasher(llvm::SmallVectorImpl<const llvm::Value*>* locals = nullptr)
        : locals_(locals), firstLocal_(locals != nullptr ? locals->size() : 0) {}

    /// All but the name.
    void addHeader(const llvm::GlobalValue& global) {
        add(global.getValueType(), global.getType(), global.getLinkage(), global.getVisibility(),
            global.getDLLStorageClass(), global.getUnnamedAddr(), global.isDSOLocal(),
            global.getThreadLocalMode(), global.getSection(), global.getComdat());
        for (const llvm::Value* operand : global.operand_values())
            addOperand(operand);
        if (const auto* object = llvm::dyn_cast<llvm::GlobalObject>(&global)) {
            object->getAllMetadata(attachments_);
            addAttachments();
        }
        if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global))
            add(variable->isConstant(), variable->isExternallyInitialized(),
                llvm::encode(variable->getAlign()), variable->getAttributes().getNumAttributes());
        if (const auto* function = llvm::dyn_cast<llvm::Function>(&global))
            add(function->getAttributes().getRawPointer(), function->getCallingConv(),
                llvm::encode(function->getAlign()), function->hasGC());
    }

    void addOutline(const llvm::Function& function, Prefetcher ahead) {
        for (const llvm::Argument& argument : function.args())
            add(argument.hasName());
        for (const llvm::BasicBlock& block : function) {
            add(&block, block.hasName());
            for (const llvm::User* branch : block.users()) // in the order in which predecessors are listed
                add(branch);
            for (const llvm::Instruction& instruction : block) {
                ahead.advance();
                // A hasher of its own stays in registers, and need not wait for the instruction before.
                Hasher line;
                line.add(std::uint64_t{instruction.hasName()} << 32 | bitsOf(instruction),
                         instruction.getType(), &instruction, instruction.getDebugLoc().getAsMDNode());
                addAddressesOfOperands(instruction, line);
                add(line.result());
                addAllButOperands(instruction);
            }
        }
        if (const llvm::ValueSymbolTable* table = function.getValueSymbolTable())
            add(NameTable::fingerprintOf(*table));
    }

    void addInstruction(const llvm::Instruction& instruction) {
        add(bitsOf(instruction), instruction.getType(), instruction.getDebugLoc().getAsMDNode());
        if (!instruction.getType()->isVoidTy())
            addLocal(instruction);
        for (const llvm::Value* operand : instruction.operand_values())
            addOperand(operand);
        addAllButOperands(instruction);
    }

    void addOperand(const llvm::Value* operand) {
        if (operand != nullptr && isLocal(*operand))
            addLocal(*operand);
        else if (const auto* wrapper = llvm::dyn_cast_or_null<llvm::MetadataAsValue>(operand))
            addMetadata(wrapper->getMetadata());
        else if (const auto* constant = llvm::dyn_cast_or_null<llvm::Constant>(operand))
            addConstant(*constant);
        else
            add(operand);
    }

    /// Metadata that wraps a value follows that value when it is replaced, so its address says too little.
    void addMetadata(const llvm::Metadata* metadata) {
        if (const auto* wrapper = llvm::dyn_cast_or_null<llvm::ValueAsMetadata>(metadata)) {
            addOperand(wrapper->getValue());
        } else if (const auto* list = llvm::dyn_cast_or_null<llvm::DIArgList>(metadata)) {
            add(list->getArgs().size());
            for (const llvm::ValueAsMetadata* argument : list->getArgs())
                addOperand(argument->getValue());
        } else {
            add(metadata);
        }
    }

private:
    void addAllButOperands(const llvm::Instruction& instruction) {
        if (kHasImmediates[instruction.getOpcode()])
            addImmediates(instruction);
        if (instruction.hasMetadataOtherThanDebugLoc()) {
            instruction.getAllMetadataOtherThanDebugLoc(attachments_);
            addAttachments();
        }
        if (compat::hasDebugRecords(instruction))
            addDebugRecords(instruction);
    }

    void addDebugRecords(const llvm::Instruction& instruction) {
        compat::forEachDebugRecordOperand(instruction, [this](const auto* operand) { addMetadata(operand); });
        compat::forEachDebugRecordKind(instruction, [this](unsigned kind) { add(kind); });
    }

    /// What an instruction holds outside its operand list.
    void addImmediates(const llvm::Instruction& instruction) {
        if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
            add(call->getAttributes().getRawPointer(), call->getFunctionType());
            for (const llvm::CallBase::BundleOpInfo& bundle : call->bundle_op_infos())
                add(bundle.Tag, bundle.End);
        } else if (const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
            add(address->getSourceElementType());
        } else if (const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
            add(slot->getAllocatedType());
        } else if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
            for (const llvm::BasicBlock* block : phi->blocks())
                addLocal(*block);
        } else if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
            addEach(shuffle->getShuffleMask());
        } else if (const auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction)) {
            addEach(extract->indices());
        } else if (const auto* insert = llvm::dyn_cast<llvm::InsertValueInst>(&instruction)) {
            addEach(insert->indices());
        } else if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&instruction)) {
            for (const auto& option : choice->cases())
                add(option.getCaseValue());
        } else if (instruction.isAtomic()) {
            add(compat::syncScopeOf(instruction));
        }
    }

    void addLocal(const llvm::Value& local) {
        if (locals_ == nullptr) {
            add(&local);
            return;
        }
        // `add %a, %a` has another shape than `add %a, %b`: its text does not tell which hole is which.
        std::size_t first = firstLocal_;
        while (first < locals_->size() && (*locals_)[first] != &local)
            ++first;
        add(local.getType(), first - firstLocal_);
        locals_->push_back(&local);
    }

    /// Globals are renamed, and constants that hold them are rewritten, without a new address. Any constant
    /// but a number may be freed, and its address used again.
    void addConstant(const llvm::Constant& constant) {
        add(&constant);
        if (llvm::isa<llvm::ConstantInt, llvm::ConstantFP>(constant))
            return;
        add(constant.getType(), constant.getValueID());
        if (llvm::isa<llvm::GlobalValue>(constant)) {
            add(constant.getName());
            return;
        }
        add(constant.getRawSubclassOptionalData(), SubclassData::of(constant));
        if (const auto* address = llvm::dyn_cast<llvm::GEPOperator>(&constant))
            add(address->getSourceElementType());
        if (const auto* data = llvm::dyn_cast<llvm::ConstantDataVector>(&constant))
            add(data->getRawDataValues());
        for (const llvm::Value* inner : constant.operand_values())
            addOperand(inner);
    }

    void addEach(const auto& words) {
        for (const auto word : words)
            add(word);
    }

    void addAttachments() {
        for (const auto& [kind, node] : attachments_)
            add(kind, node);
        attachments_.clear();
    }

    llvm::SmallVectorImpl<const llvm::Value*>* locals_;
    std::size_t firstLocal_;
    llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>> attachments_;
};

} // namespace

bool GlobalFingerprint::update(const llvm::GlobalValue& global) {
    IrHasher hasher;
    hasher.add(global.getName());
    hasher.addHeader(global);
    const auto* function = llvm::dyn_cast<llvm::Function>(&global);
    if (function != nullptr && !function->empty())
        hasher.addOutline(*function, Prefetcher(addresses_));
    const bool isReshaped = std::exchange(outline_, hasher.result()) != hasher.result();
    if (isReshaped && function != nullptr)
        gather(*function);
    const Fingerprint ofOperands = ofMutableOperands();
    return std::exchange(ofMutableOperands_, ofOperands) != ofOperands || isReshaped;
}

void GlobalFingerprint::prefetchLists() const {
    __builtin_prefetch(static_cast<const void*>(addresses_.data()));
    __builtin_prefetch(static_cast<const void*>(mutableOperands_.data()));
}

void GlobalFingerprint::prefetchBody() const {
    std::ignore = Prefetcher(addresses_);
}

void GlobalFingerprint::gather(const llvm::Function& function) {
    addresses_ = {function.arg_begin(), function.getValueSymbolTable(),
                  function.empty() ? nullptr : &function.front()};
    llvm::SmallPtrSet<const llvm::Value*, 16> operands;
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
        addresses_.push_back(instruction.op_begin());
        addresses_.push_back(&instruction);
        addresses_.push_back(&instruction.getDebugLoc());
        for (const llvm::Value* operand : instruction.operand_values())
            if (operand != nullptr && !isLocal(*operand) &&
                !llvm::isa<llvm::ConstantInt, llvm::ConstantFP>(operand))
                operands.insert(operand);
    }
    mutableOperands_.assign(operands.begin(), operands.end());
}

Fingerprint GlobalFingerprint::ofMutableOperands() const {
    IrHasher hasher;
    for (const llvm::Value* operand : mutableOperands_)
        hasher.addOperand(operand);
    return hasher.result();
}

Fingerprint fingerprint(const llvm::MDNode& node) {
    IrHasher hasher;
    hasher.add(node.isDistinct());
    for (const llvm::MDOperand& operand : node.operands())
        hasher.addMetadata(operand.get());
    return hasher.result();
}

Fingerprint fingerprint(const llvm::NamedMDNode& node) {
    Hasher hasher;
    for (const llvm::MDNode* operand : node.operands())
        hasher.add(operand);
    return hasher.result();
}

Fingerprint shapeOfHeader(const llvm::Function& function, bool withName) {
    IrHasher hasher;
    if (withName)
        hasher.add(&function, function.getName());
    hasher.addHeader(function);
    for (const llvm::Argument& argument : function.args())
        hasher.add(argument.getName(), argument.getType());
    return hasher.key();
}

Fingerprint shapeOf(const llvm::Instruction& instruction, llvm::SmallVectorImpl<const llvm::Value*>& locals) {
    IrHasher hasher(&locals);
    hasher.addInstruction(instruction);
    return hasher.key();
}

} // namespace irscope::worker
