#include "core/worker/record/GlobalSnapshot.h"

#include "core/worker/Compat.h"
#include "core/worker/record/Concealed.h"

#include <llvm/IR/InstIterator.h>

namespace irscope::worker {
namespace {

/// The keywords of the conventions that mark a kernel. No other convention matters to a reader of traces.
std::string conventionOf(const llvm::Function& function) {
    switch (function.getCallingConv()) {
    case llvm::CallingConv::SPIR_KERNEL: return "spir_kernel";
    case llvm::CallingConv::AMDGPU_KERNEL: return "amdgpu_kernel";
    case llvm::CallingConv::PTX_Kernel: return "ptx_kernel";
    default: return {};
    }
}

std::vector<std::string> namesOf(const llvm::SetVector<const llvm::Function*>& functions) {
    std::vector<std::string> names;
    for (const llvm::Function* function : functions)
        names.push_back(nameOf(*function));
    return names;
}

/// Walks a global in the order in which LLVM prints it.
class Walker {
public:
    Walker(const llvm::GlobalValue& global, Numbering& numbering, FunctionPrinter* printer)
        : numbering_(numbering) {
        snapshot_.types.insert(global.getValueType());
        for (const llvm::Value* operand : global.operand_values())
            visitOperand(operand);
        if (const auto* object = llvm::dyn_cast<llvm::GlobalObject>(&global))
            visitAttachments(*object);
        if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global))
            visitGroup(variable->getAttributes());
        if (const auto* function = llvm::dyn_cast<llvm::Function>(&global))
            visitFunction(*function);

        protocol::Change& change = snapshot_.change;
        change.kind =
            llvm::isa<llvm::Function>(global) ? protocol::PartKind::Function : protocol::PartKind::Global;
        change.name = nameOf(global);
        if (printer == nullptr || global.isDeclaration() || !llvm::isa<llvm::Function>(global) ||
            !printer->print(llvm::cast<llvm::Function>(global), change))
            change.text = print(global);
        for (llvm::StringRef rest = change.text;
             change.instructions > 0 && calls_.header.empty() && !rest.empty();
             rest = rest.split('\n').second)
            if (rest.take_front(7) == "define ")
                calls_.header = rest.split('\n').first.str();
        calls_.callees = namesOf(callees_);
        calls_.addressesTaken = namesOf(addressesTaken_);
        if (llvm::isa<llvm::Function>(global) || !addressesTaken_.empty())
            change.calls = std::move(calls_);
    }

    GlobalSnapshot take() { return std::move(snapshot_); }

private:
    std::string print(const llvm::GlobalValue& global) {
        const auto printed = printAlone(
            *global.getParent(), [&](llvm::raw_ostream& out) { global.print(out, numbering_.slots()); });
        return numbering_.translate(printed.str().trim('\n'), groups_) + '\n';
    }

    void visitFunction(const llvm::Function& function) {
        calls_.isDeclaration = function.isDeclaration();
        calls_.convention = conventionOf(function);
        visitGroup(function.getAttributes().getFnAttrs());
        for (const llvm::Instruction& instruction : llvm::instructions(function))
            visitInstruction(instruction);
    }

    void visitInstruction(const llvm::Instruction& instruction) {
        if (!instruction.isDebugOrPseudoInst())
            ++snapshot_.change.instructions;
        compat::forEachDebugRecordOperand(instruction,
                                          [this](const auto* operand) { visitMetadata(operand); });

        visitType(instruction.getType());
        if (const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
            visitType(slot->getAllocatedType());
        if (const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction))
            visitType(address->getSourceElementType());

        const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        for (const llvm::Use& use : instruction.operands()) {
            if (call != nullptr && call->isCallee(&use))
                visitCall(*call);
            else if (!llvm::isa_and_nonnull<llvm::Instruction>(use.get()))
                visitOperand(use.get());
        }
        if (instruction.hasMetadata())
            visitAttachments(instruction);
    }

    void visitType(llvm::Type* type) {
        if (type->isStructTy() || type->getNumContainedTypes() > 0)
            snapshot_.types.insert(type);
    }

    void visitCall(const llvm::CallBase& call) {
        visitGroup(call.getAttributes().getFnAttrs());
        const llvm::Value* target = call.getCalledOperand();
        if (const auto* callee = llvm::dyn_cast<llvm::Function>(target->stripPointerCastsAndAliases())) {
            callees_.insert(callee);
            snapshot_.globals.insert(callee);
        } else if (!call.isInlineAsm()) {
            calls_.callsIndirectly = true;
            visitOperand(target);
        }
    }

    void visitOperand(const llvm::Value* operand) {
        if (operand == nullptr)
            return;
        if (const auto* global = llvm::dyn_cast<llvm::GlobalValue>(operand)) {
            snapshot_.globals.insert(global);
            if (const auto* function = llvm::dyn_cast<llvm::Function>(global))
                addressesTaken_.insert(function);
        } else if (const auto* constant = llvm::dyn_cast<llvm::Constant>(operand)) {
            for (const llvm::Value* inner : constant->operand_values())
                visitOperand(inner);
        } else if (const auto* wrapper = llvm::dyn_cast<llvm::MetadataAsValue>(operand)) {
            visitMetadata(wrapper->getMetadata());
        }
    }

    void visitAttachments(const auto& holder) {
        llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>> attachments;
        holder.getAllMetadata(attachments);
        for (const auto& [kind, node] : attachments)
            visitMetadata(node);
    }

    void visitMetadata(const llvm::Metadata* metadata) {
        if (const llvm::MDNode* node = numbering_.introduce(metadata))
            snapshot_.nodes.insert(node);
    }

    void visitGroup(llvm::AttributeSet group) {
        if (group.hasAttributes())
            groups_.push_back(group);
    }

    Numbering& numbering_;
    GlobalSnapshot snapshot_;
    std::vector<llvm::AttributeSet> groups_;
    protocol::Calls calls_;
    llvm::SetVector<const llvm::Function*> callees_;
    llvm::SetVector<const llvm::Function*> addressesTaken_;
};

} // namespace

GlobalSnapshot takeSnapshot(const llvm::GlobalValue& global, Numbering& numbering, FunctionPrinter* printer) {
    return Walker(global, numbering, printer).take();
}

std::string nameOf(const llvm::GlobalValue& global) {
    if (global.hasName())
        return global.getName().str();
    std::string name;
    llvm::raw_string_ostream out(name);
    global.printAsOperand(out, /*PrintType=*/false);
    return name.substr(1);
}

} // namespace irscope::worker
