// The order of work: access chains, then functions with matrices in their signatures, then all others.
#include "passes/Passes.h"
#include "passes/joint-matrix/AccessChains.h"
#include "passes/joint-matrix/Lowering.h"
#include "passes/joint-matrix/SubGroupSize.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace irscope::passes {
namespace {

using namespace matrices;

/// Empty if all matrices in the type are well formed.
std::string faultIn(llvm::Type* type, llvm::SmallPtrSetImpl<llvm::Type*>& seen) {
    if (!seen.insert(type).second)
        return {};
    if (isMatrix(type))
        return llvm::toString(parseMatrix(type).takeError());
    if (type->isVectorTy() && findMatrix(type) != nullptr)
        return "A vector cannot hold matrices or pointers to them.";
    for (llvm::Type* inner : type->subtypes())
        if (std::string fault = faultIn(inner, seen); !fault.empty())
            return fault;
    return {};
}

llvm::SmallVector<llvm::Type*> typesOfSignature(const llvm::Function& function) {
    llvm::SmallVector<llvm::Type*> types{function.getFunctionType()};
    for (const llvm::Argument& parameter : function.args())
        if (llvm::Type* inMemory = parameter.getPointeeInMemoryValueType())
            types.push_back(inMemory);
    return types;
}

class Resolution {
public:
    explicit Resolution(Context& context) : context_(context) {}

    void run(llvm::Module& module) {
        rewriteAccessChains(module, context_);
        std::vector<llvm::Function*> others;
        std::vector<unsigned> sizesOfClones;
        for (llvm::Function* function : llvm::to_vector(llvm::make_pointer_range(module))) {
            if (!needsLowering(*function) || !isWellFormed(*function))
                continue;
            if (findMatrix(function->getFunctionType()) == nullptr)
                others.push_back(function);
            else
                sizesOfClones.push_back(declareClone(*function));
        }
        for (const auto& [pair, size] : llvm::zip(clones_, sizesOfClones))
            defineClone(*pair.first, *pair.second, size);
        for (llvm::Function* function : others) {
            const unsigned size = chooseSubGroupSize(*function, search_, context_);
            function->setAttributes(
                types_.lower(function->getAttributes(), *function->getFunctionType(), size));
            Lowering(*function, *function, size, types_, clones_, context_).run();
        }
        deleteUnusedOriginals();
    }

private:
    static bool needsLowering(llvm::Function& function) {
        const auto holdsMatrix = [](llvm::Type* type) { return findMatrix(type) != nullptr; };
        return !function.isDeclaration() && (llvm::any_of(typesOfSignature(function), holdsMatrix) ||
                                             llvm::any_of(llvm::instructions(function), involvesMatrix));
    }

    /// Reports the first fault.
    bool isWellFormed(llvm::Function& function) {
        llvm::SmallPtrSet<llvm::Type*, 32> seen;
        const auto isFine = [&](const std::string& fault, const llvm::Instruction* at) {
            if (!fault.empty())
                context_.error(fault, &function, at);
            return fault.empty();
        };
        const auto areFine = [&](llvm::ArrayRef<llvm::Type*> types, const llvm::Instruction* at) {
            return llvm::all_of(types, [&](llvm::Type* type) { return isFine(faultIn(type, seen), at); });
        };
        return areFine(typesOfSignature(function), nullptr) &&
               llvm::all_of(llvm::instructions(function), [&](llvm::Instruction& instruction) {
                   const std::optional<Operation> operation = Operation::of(instruction);
                   return areFine(typesOf(instruction), &instruction) &&
                          (!operation || isFine(operation->fault(), &instruction));
               });
    }

    /// Returns the size of its sub-groups.
    unsigned declareClone(llvm::Function& original) {
        const unsigned size = chooseSubGroupSize(original, search_, context_);
        auto* type = llvm::cast<llvm::FunctionType>(types_.lower(original.getFunctionType(), size));
        llvm::Function* clone =
            llvm::Function::Create(type, original.getLinkage(), original.getAddressSpace(),
                                   original.getName() + "_resolved", original.getParent());
        clone->copyAttributesFrom(&original);
        clone->setAttributes(types_.lower(original.getAttributes(), *type, size));
        search_.share(original, *clone);
        clones_[&original] = clone;
        return size;
    }

    void defineClone(llvm::Function& original, llvm::Function& clone, unsigned size) {
        // A copy of the same type lends its body, and its parameters stand in until the body is lowered.
        llvm::ValueToValueMapTy unused;
        llvm::Function* copy = llvm::CloneFunction(&original, unused);
        clone.splice(clone.begin(), copy);
        clone.copyMetadata(copy, 0);

        Lowering lowering(clone, original, size, types_, clones_, context_);
        for (const auto& [old, parameter] : llvm::zip(copy->args(), clone.args())) {
            parameter.takeName(&old);
            if (parameter.getType() == old.getType())
                old.replaceAllUsesWith(&parameter);
            else
                lowering.bind(old, parameter);
        }
        lowering.run();
        copy->eraseFromParent();
        context_.remark(clone, "cloned from " + original.getName() + ", with slices in its signature");
    }

    /// Originals call originals, so one that is still used keeps its callees.
    void deleteUnusedOriginals() {
        llvm::SetVector<llvm::Function*> unused;
        for (const auto& [original, clone] : clones_) {
            original->removeDeadConstantUsers();
            unused.insert(original);
        }
        const auto isUsedFromOutside = [&](const llvm::Function* original) {
            return llvm::any_of(original->users(), [&](const llvm::User* user) {
                const auto* instruction = llvm::dyn_cast<llvm::Instruction>(user);
                return instruction == nullptr ||
                       !unused.contains(const_cast<llvm::Function*>(instruction->getFunction()));
            });
        };
        while (unused.remove_if(isUsedFromOutside))
            ;
        for (llvm::Function* original : unused)
            original->dropAllReferences();
        for (llvm::Function* original : unused) {
            redirectMetadata(*original, *clones_[original]);
            original->eraseFromParent();
        }
    }

    Context& context_;
    SliceTypes types_{context_.settings().platform};
    EntrySearch search_{context_};
    Clones clones_;
};

} // namespace

bool resolveJointMatrices(llvm::Module& module, Context& context) {
    Resolution(context).run(module);
    return true;
}

} // namespace irscope::passes
