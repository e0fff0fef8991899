#include "core/worker/record/Fingerprint.h"

#include "core/worker/Compat.h"
#include "core/worker/record/Hasher.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/ValueSymbolTable.h>

namespace irscope::worker {
namespace {

/// Reaches the bits in which a value keeps its alignment, predicate, ordering or calling convention.
struct SubclassData : llvm::Value {
    static unsigned of(const llvm::Value& value) {
        return (value.*&SubclassData::getSubclassDataFromValue)();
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

constexpr int kAddressesOfInstruction = 3;

/// A walk along links would wait for memory at each one. This has the processor fetch what the last walk
/// read, a little ahead of the present one.
class Prefetcher {
public:
    explicit Prefetcher(llvm::ArrayRef<const void*> addresses) : rest_(addresses) { advance(kLead); }

    void advance(int count) {
        for (; count > 0 && !rest_.empty(); --count, rest_ = rest_.drop_front())
            __builtin_prefetch(rest_.front());
    }

private:
    static constexpr int kLead = 24;
    llvm::ArrayRef<const void*> rest_;
};

class IrHasher : public Hasher {
public:
    /// With `locals`, local values are appended there, and only their types are hashed.
    explicit IrHasher(llvm::SmallVectorImpl<const llvm::Value*>* locals = nullptr)
        : locals_(locals), firstLocal_(locals != nullptr ? locals->size() : 0) {}

    void addHeader(const llvm::GlobalValue& global) {
        add(global.getName(), global.getValueType(), global.getType(), global.getLinkage(),
            global.getVisibility(), global.getDLLStorageClass(), global.getUnnamedAddr(), global.isDSOLocal(),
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
        for (const llvm::BasicBlock& block : function) {
            add(&block);
            for (const llvm::User* branch : block.users()) // in the order in which predecessors are listed
                add(branch);
            for (const llvm::Instruction& instruction : block) {
                ahead.advance(kAddressesOfInstruction);
                // A hasher of its own stays in registers, and need not wait for the instruction before.
                Hasher line;
                line.add(bitsOf(instruction), instruction.getType(), &instruction,
                         instruction.getDebugLoc().getAsMDNode());
                for (const llvm::Value* operand : instruction.operand_values())
                    line.add(operand);
                add(line.result());
                addAllButOperands(instruction);
            }
        }
        // To ask each value for its name would cost a look-up in a table of the whole context.
        std::uint64_t names = 0;
        if (const llvm::ValueSymbolTable* table = function.getValueSymbolTable()) {
            for (const llvm::ValueName& entry : *table) {
                ahead.advance(1);
                Hasher name;
                name.add(entry.getValue(), entry.getKey());
                names += name.key();
            }
        }
        add(names);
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

void GlobalFingerprint::gather(const llvm::Function& function) {
    addresses_.clear();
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
    if (const llvm::ValueSymbolTable* table = function.getValueSymbolTable())
        for (const llvm::ValueName& entry : *table)
            addresses_.push_back(&entry);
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

Fingerprint shapeOfHeader(const llvm::Function& function) {
    IrHasher hasher;
    hasher.add(&function);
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
