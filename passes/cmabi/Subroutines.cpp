// A subroutine takes values in place of pointers and globals, and returns those that it may have changed.
#include "passes/cmabi/Signature.h"
#include "passes/cmabi/Steps.h"

namespace irscope::passes::cmabi {
namespace {

using llvm::Type;
using llvm::Value;

bool isVolatileGlobal(const Value* pointer) {
    const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(pointer);
    return global != nullptr && global->hasAttribute("genx_volatile");
}

class Rewrite {
public:
    Rewrite(llvm::Function& old, std::vector<Parameter> parameters, Globals& globals)
        : old_(old), parameters_(std::move(parameters)), globals_(globals), needed_(globals.neededBy(old)),
          build_(old.getContext()) {}

    llvm::Function& run() {
        llvm::Function& function = createSuccessor(old_, newType(), convert(old_.getAttributes()));
        function.takeName(&old_);
        redirectMetadata(old_, function);
        for (llvm::User* call : llvm::to_vector(old_.users()))
            rewriteCall(*llvm::cast<llvm::CallInst>(call), function);
        function.splice(function.begin(), &old_);

        const llvm::SmallVector<llvm::AllocaInst*> returned = writePrologue(function);
        for (llvm::BasicBlock& block : function)
            if (auto* exit = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator());
                exit != nullptr && !returned.empty())
                rewriteReturn(*exit, returned);
        return function;
    }

private:
    bool hasOwnResult() const { return !old_.getReturnType()->isVoidTy(); }

    llvm::FunctionType* newType() {
        llvm::SmallVector<Type*> taken;
        llvm::SmallVector<Type*> results;
        if (hasOwnResult())
            results.push_back(old_.getReturnType());
        for (const auto& [parameter, argument] : llvm::zip(parameters_, old_.args())) {
            if (parameter.taken)
                taken.push_back(parameter.isConverted() ? parameter.pointee : argument.getType());
            if (parameter.returned)
                results.push_back(parameter.pointee);
        }
        for (const llvm::GlobalVariable* global : needed_) {
            taken.push_back(isPassedByPointer(*global) ? global->getType() : global->getValueType());
            if (isReturned(*global))
                results.push_back(global->getValueType());
        }
        resultCount_ = results.size();
        Type* result = results.empty()       ? build_.getVoidTy()
                       : results.size() == 1 ? results.front()
                                             : llvm::StructType::get(old_.getContext(), results);
        return llvm::FunctionType::get(result, taken, old_.isVarArg());
    }

    /// For the function and for its calls alike.
    llvm::AttributeList convert(llvm::AttributeList attributes) const {
        llvm::LLVMContext& context = old_.getContext();
        // With another result, no parameter can stand for it any more.
        const bool keepsResult = resultCount_ == (hasOwnResult() ? 1U : 0U);
        llvm::SmallVector<llvm::AttributeSet> kept;
        for (unsigned index = 0; index < parameters_.size(); ++index) {
            llvm::AttributeSet own =
                parameters_[index].isConverted() ? llvm::AttributeSet() : attributes.getParamAttrs(index);
            if (old_.hasLocalLinkage() || !keepsResult)
                own = own.removeAttribute(context, llvm::Attribute::StructRet);
            if (!keepsResult)
                own = own.removeAttribute(context, llvm::Attribute::Returned);
            if (parameters_[index].taken)
                kept.push_back(own);
        }
        return llvm::AttributeList::get(context, attributes.getFnAttrs(), {}, kept);
    }

    Value* load(Type* type, Value* pointer, const llvm::Twine& name) {
        if (!isVolatileGlobal(pointer))
            return build_.CreateLoad(type, pointer, name);
        return callByName(build_, "llvm.genx.vload" + suffixes(type, pointer), type, {pointer}, name);
    }

    void store(Value* value, Value* pointer) {
        if (isVolatileGlobal(pointer))
            callByName(build_, "llvm.genx.vstore" + suffixes(value->getType(), pointer), build_.getVoidTy(),
                       {value, pointer});
        else
            build_.CreateStore(value, pointer);
    }

    std::string suffixes(Type* type, const Value* pointer) const {
        return typeSuffix(type, *old_.getParent()) + typeSuffix(pointer->getType(), *old_.getParent());
    }

    void rewriteCall(llvm::CallInst& old, llvm::Function& callee) {
        build_.SetInsertPoint(&old);
        llvm::SmallVector<Value*> operands;
        llvm::SmallVector<Value*> destinations;
        for (const auto& [parameter, operand] : llvm::zip(parameters_, old.args())) {
            if (parameter.taken)
                operands.push_back(parameter.isConverted()
                                       ? load(parameter.pointee, operand, operand->getName() + ".val")
                                       : operand.get());
            if (parameter.returned)
                destinations.push_back(operand);
        }
        build_.SetCurrentDebugLocation({});
        for (llvm::GlobalVariable* global : needed_) {
            Value* storage = globals_.storageIn(*old.getFunction(), *global);
            operands.push_back(isPassedByPointer(*global) ? storage
                                                          : build_.CreateLoad(global->getValueType(), storage,
                                                                              global->getName() + ".val"));
            if (isReturned(*global))
                destinations.push_back(storage);
        }
        llvm::append_range(operands,
                           llvm::drop_begin(old.args(), parameters_.size())); // of a variadic function

        build_.SetCurrentDebugLocation(old.getDebugLoc());
        llvm::CallInst* call = build_.CreateCall(&callee, operands);
        call->setCallingConv(old.getCallingConv());
        call->setAttributes(convert(old.getAttributes()));
        call->setTailCallKind(old.getTailCallKind());
        call->takeName(&old);

        unsigned next = 0;
        const auto nextResult = [&] {
            return resultCount_ == 1 ? call : build_.CreateExtractValue(call, next++);
        };
        if (hasOwnResult()) {
            Value* result = nextResult();
            if (result != call)
                result->setName("ret");
            old.replaceAllUsesWith(result);
        }
        for (Value* destination : destinations)
            store(nextResult(), destination);
        old.eraseFromParent();
    }

    /// Returns the variables whose values go back to the caller.
    llvm::SmallVector<llvm::AllocaInst*> writePrologue(llvm::Function& function) {
        llvm::Instruction& body = function.getEntryBlock().front();
        moveToStart(build_, function);

        llvm::SmallVector<std::pair<llvm::GlobalVariable*, llvm::AllocaInst*>> copies;
        llvm::Argument* incoming = function.arg_end() - needed_.size();
        for (llvm::GlobalVariable* global : needed_) {
            Value* storage = incoming++;
            storage->setName(global->getName() + ".in");
            if (!isPassedByPointer(*global)) {
                copies.emplace_back(global, build_.CreateAlloca(global->getValueType(), 0U, nullptr,
                                                                global->getName() + ".local"));
                build_.CreateStore(std::exchange(storage, copies.back().second), copies.back().second);
            }
            globals_.localize(function, *global, *storage);
        }
        for (const auto& [global, copy] : copies)
            declareCopy(*global, *copy, body);

        build_.SetInsertPoint(&body); // behind the declarations
        build_.SetCurrentDebugLocation({});
        llvm::SmallVector<llvm::AllocaInst*> returned = receiveParameters(function);
        for (const auto& [global, copy] : copies)
            if (isReturned(*global))
                returned.push_back(copy);
        return returned;
    }

    llvm::SmallVector<llvm::AllocaInst*> receiveParameters(llvm::Function& function) {
        llvm::SmallVector<llvm::AllocaInst*> returned;
        llvm::SmallVector<Value*> replacements;
        llvm::Argument* incoming = function.arg_begin();
        for (const Parameter& parameter : parameters_) {
            if (!parameter.isConverted()) {
                replacements.push_back(incoming++);
                continue;
            }
            llvm::AllocaInst* variable = build_.CreateAlloca(parameter.pointee, 0U);
            if (parameter.taken)
                build_.CreateStore(incoming++, variable);
            if (parameter.returned)
                returned.push_back(variable);
            replacements.push_back(variable);
        }
        for (const auto& [replacement, argument] : llvm::zip(replacements, old_.args())) {
            Value* value = build_.CreateAddrSpaceCast(replacement, argument.getType());
            value->takeName(&argument);
            argument.replaceAllUsesWith(value);
        }
        return returned;
    }

    void rewriteReturn(llvm::ReturnInst& exit, llvm::ArrayRef<llvm::AllocaInst*> returned) {
        build_.SetInsertPoint(&exit);
        Value* all = llvm::UndefValue::get(exit.getFunction()->getReturnType());
        unsigned next = 0;
        const auto add = [&](Value* value) {
            all = resultCount_ == 1 ? value : build_.CreateInsertValue(all, value, next++);
        };
        if (hasOwnResult())
            add(exit.getReturnValue());
        for (llvm::AllocaInst* variable : returned)
            add(build_.CreateLoad(variable->getAllocatedType(), variable));
        build_.CreateRet(all);
        exit.eraseFromParent();
    }

    llvm::Function& old_;
    std::vector<Parameter> parameters_;
    Globals& globals_;
    GlobalSet needed_;
    llvm::IRBuilder<> build_;
    std::size_t resultCount_ = 0;
};

} // namespace

llvm::Function& rewriteSubroutine(llvm::Function& subroutine, Globals& globals, Context& context) {
    std::vector<Parameter> parameters;
    for (const llvm::Argument& argument : subroutine.args()) {
        const Parameter& parameter = parameters.emplace_back(classify(argument, context.settings()));
        if (parameter.isConverted())
            context.remark(subroutine, "pointer parameter " + llvm::Twine(argument.getArgNo()) +
                                           " is now a " + toText(*parameter.pointee) +
                                           (!parameter.taken     ? " that is returned"
                                            : parameter.returned ? " that is passed in and returned"
                                                                 : " that is passed in"));
    }
    for (const llvm::GlobalVariable* global : globals.neededBy(subroutine))
        context.remark(subroutine, "@" + global->getName() + " is now passed " +
                                       (isPassedByPointer(*global) ? "by pointer"
                                        : isReturned(*global)      ? "in and returned"
                                                                   : "in"));
    if (globals.neededBy(subroutine).empty() && std::ranges::none_of(parameters, &Parameter::isConverted))
        return subroutine;
    return Rewrite(subroutine, std::move(parameters), globals).run();
}

} // namespace irscope::passes::cmabi
