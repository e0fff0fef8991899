#include "core/worker/record/Fingerprint.h"

#include "core/worker/Compat.h"
#include "core/worker/record/Hasher.h"

#include <llvm/IR/Constants.h>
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

class IrHasher : public Hasher {
public:
    /// With `locals`, local values are gathered there, and only their types are hashed.
    explicit IrHasher(llvm::SmallVectorImpl<const llvm::Value*>* locals = nullptr) : locals_(locals) {}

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

    void addBody(const llvm::Function& function) {
        for (const llvm::BasicBlock& block : function) {
            add(&block);
            for (const llvm::User* branch : block.users()) // in the order in which predecessors are listed
                add(branch);
            for (const llvm::Instruction& instruction : block)
                addInstruction(instruction);
        }
        // To ask each value for its name would cost a look-up in a table of the whole context.
        std::uint64_t names = 0;
        if (const llvm::ValueSymbolTable* table = function.getValueSymbolTable()) {
            for (const llvm::ValueName& entry : *table) {
                Hasher name;
                name.add(entry.getValue(), entry.getKey());
                names += name.key();
            }
        }
        add(names);
    }

    void addInstruction(const llvm::Instruction& instruction) {
        add(instruction.getOpcode() | instruction.getRawSubclassOptionalData() << 8 |
                SubclassData::of(instruction) << 16,
            instruction.getType(), instruction.getDebugLoc().getAsMDNode());
        if (!instruction.getType()->isVoidTy())
            addLocal(instruction);
        for (const llvm::Value* operand : instruction.operand_values())
            addOperand(operand);
        addImmediates(instruction);
        if (instruction.hasMetadataOtherThanDebugLoc()) {
            instruction.getAllMetadataOtherThanDebugLoc(attachments_);
            addAttachments();
        }
        compat::forEachDebugRecordOperand(instruction, [this](const auto* operand) { addMetadata(operand); });
        compat::forEachDebugRecordKind(instruction, [this](unsigned kind) { add(kind); });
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
        add(local.getType(), llvm::find(*locals_, &local) - locals_->begin());
        locals_->push_back(&local);
    }

    void addOperand(const llvm::Value* operand) {
        if (operand != nullptr && llvm::isa<llvm::Instruction, llvm::Argument, llvm::BasicBlock>(operand))
            addLocal(*operand);
        else if (const auto* wrapper = llvm::dyn_cast_or_null<llvm::MetadataAsValue>(operand))
            addMetadata(wrapper->getMetadata());
        else if (const auto* constant = llvm::dyn_cast_or_null<llvm::Constant>(operand))
            addConstant(*constant);
        else
            add(operand);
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
    llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>> attachments_;
};

} // namespace

Fingerprint fingerprint(const llvm::GlobalValue& global) {
    IrHasher hasher;
    hasher.addHeader(global);
    if (const auto* function = llvm::dyn_cast<llvm::Function>(&global);
        function != nullptr && !function->empty())
        hasher.addBody(*function);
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
