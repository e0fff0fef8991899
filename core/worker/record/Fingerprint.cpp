#include "core/worker/record/Fingerprint.h"

#include "core/worker/Compat.h"
#include "core/worker/record/Hasher.h"

#include <llvm/IR/Constants.h>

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
    void addGlobal(const llvm::GlobalValue& global) {
        add(global.getName(), global.getValueType(), global.getType(), global.getLinkage(),
            global.getVisibility(), global.getDLLStorageClass(), global.getUnnamedAddr(), global.isDSOLocal(),
            global.getThreadLocalMode(), global.getSection(), global.getComdat());
        for (const llvm::Value* operand : global.operand_values())
            addOperand(operand);
        if (const auto* object = llvm::dyn_cast<llvm::GlobalObject>(&global)) {
            attachments_.clear();
            object->getAllMetadata(attachments_);
            addAttachments();
        }
        if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global))
            add(variable->isConstant(), variable->isExternallyInitialized(),
                llvm::encode(variable->getAlign()), variable->getAttributes().getNumAttributes());
        if (const auto* function = llvm::dyn_cast<llvm::Function>(&global))
            addFunction(*function);
    }

    /// Metadata that wraps a value follows that value when it is replaced, so its address says too little.
    void addMetadata(const llvm::Metadata* metadata) {
        add(metadata);
        if (const auto* wrapper = llvm::dyn_cast_or_null<llvm::ValueAsMetadata>(metadata))
            addOperand(wrapper->getValue());
        else if (const auto* list = llvm::dyn_cast_or_null<llvm::DIArgList>(metadata))
            for (const llvm::ValueAsMetadata* argument : list->getArgs())
                addOperand(argument->getValue());
    }

private:
    void addFunction(const llvm::Function& function) {
        add(function.getAttributes().getRawPointer(), function.getCallingConv(),
            llvm::encode(function.getAlign()));
        if (function.isDeclaration())
            return;
        for (const llvm::Argument& argument : function.args())
            addDefinition(argument);
        for (const llvm::BasicBlock& block : function) {
            addDefinition(block);
            for (const llvm::Instruction& instruction : block)
                addInstruction(instruction);
        }
    }

    void addDefinition(const llvm::Value& value) {
        add(&value, value.getType());
        if (value.hasName())
            add(value.getName());
    }

    void addInstruction(const llvm::Instruction& instruction) {
        addDefinition(instruction);
        add(instruction.getOpcode() | instruction.getRawSubclassOptionalData() << 8 |
                SubclassData::of(instruction) << 16,
            instruction.getDebugLoc().get());
        for (const llvm::Value* operand : instruction.operand_values())
            addOperand(operand);
        addImmediates(instruction);
        if (instruction.hasMetadataOtherThanDebugLoc()) {
            instruction.getAllMetadataOtherThanDebugLoc(attachments_);
            addAttachments();
        }
        compat::forEachDebugRecordOperand(instruction, [this](const auto* operand) { addMetadata(operand); });
    }

    /// What an instruction holds outside its operand list.
    void addImmediates(const llvm::Instruction& instruction) {
        if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
            add(call->getAttributes().getRawPointer(), call->getFunctionType());
        else if (const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction))
            add(address->getSourceElementType());
        else if (const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
            add(slot->getAllocatedType());
        else if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction))
            addEach(phi->blocks());
        else if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction))
            addEach(shuffle->getShuffleMask());
        else if (const auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction))
            addEach(extract->indices());
        else if (const auto* insert = llvm::dyn_cast<llvm::InsertValueInst>(&instruction))
            addEach(insert->indices());
        else if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&instruction))
            for (const auto& option : choice->cases())
                add(option.getCaseValue());
        else if (instruction.isAtomic())
            add(compat::syncScopeOf(instruction));
    }

    void addOperand(const llvm::Value* operand) {
        add(operand);
        if (operand == nullptr || llvm::isa<llvm::Instruction>(operand))
            return;
        // Globals are renamed, and constants that hold them are rewritten, without a new address.
        if (llvm::isa<llvm::GlobalValue>(operand))
            add(operand->getName());
        else if (const auto* constant = llvm::dyn_cast<llvm::Constant>(operand))
            for (const llvm::Value* inner : constant->operand_values())
                addOperand(inner);
        else if (const auto* wrapper = llvm::dyn_cast<llvm::MetadataAsValue>(operand))
            addMetadata(wrapper->getMetadata());
    }

    void addEach(const auto& words) {
        for (const auto word : words)
            add(word);
    }

    void addAttachments() {
        for (const auto& [kind, node] : attachments_)
            add(kind, node);
    }

    llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>> attachments_;
};

} // namespace

Fingerprint fingerprint(const llvm::GlobalValue& global) {
    IrHasher hasher;
    hasher.addGlobal(global);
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

} // namespace irscope::worker
