// Which operation each of LLVM's instructions becomes, and with which operands.
#include "core/worker/interpreter/operations/Table.h"
#include "core/worker/lowering/Functions.h"
#include "core/worker/lowering/WideIntegers.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InlineAsm.h>

namespace irscope::worker::lowering {
namespace {

std::uint16_t flagsOf(const llvm::Instruction& instruction) {
    const bool mayWrap = compat::canPromiseNoWrap(instruction);
    const bool isExact = llvm::isa<llvm::PossiblyExactOperator>(instruction) && instruction.isExact();
    return (mayWrap && instruction.hasNoSignedWrap() ? Instruction::NoSignedWrap : 0) |
           (mayWrap && instruction.hasNoUnsignedWrap() ? Instruction::NoUnsignedWrap : 0) |
           (isExact || compat::hasOperandPromise(instruction) ? Instruction::Strict : 0) |
           (instruction.isVolatile() || instruction.isAtomic() ? Instruction::Synchronizes : 0);
}

bool involvesWideIntegers(const llvm::Instruction& instruction) {
    return isWideInteger(*instruction.getType()) ||
           llvm::any_of(instruction.operand_values(),
                        [](const llvm::Value* operand) { return isWideInteger(*operand->getType()); });
}

/// Of an `extractelement` or an `insertelement`, if it is a constant within the vector.
std::optional<std::uint32_t> constantIndexOf(const llvm::Instruction& instruction) {
    if (!llvm::isa<llvm::ExtractElementInst, llvm::InsertElementInst>(instruction))
        return std::nullopt;
    const auto* index =
        llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(instruction.getNumOperands() - 1));
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(instruction.getOperand(0)->getType());
    return index != nullptr && vector != nullptr && index->getValue().ult(vector->getNumElements())
               ? std::optional<std::uint32_t>(index->getZExtValue())
               : std::nullopt;
}

/// The type that LLVM's SPIR-V back end has given a pointer, which its `llvm.spv.gep` steps through. Null if
/// it has none.
llvm::Type* assignedPointeeOf(const llvm::Value& pointer) {
    const auto typeIn = [](const llvm::Value* value, std::string_view intrinsic) -> llvm::Type* {
        const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
        if (call == nullptr || !std::string_view(call->getCalledOperand()->getName()).starts_with(intrinsic))
            return nullptr;
        const auto* wrapper = llvm::dyn_cast<llvm::MetadataAsValue>(call->getArgOperand(1));
        const auto* example =
            wrapper != nullptr ? llvm::dyn_cast<llvm::ValueAsMetadata>(wrapper->getMetadata()) : nullptr;
        return example != nullptr ? example->getType() : nullptr;
    };
    if (llvm::Type* type = typeIn(&pointer, "llvm.spv.ptrcast");
        type != nullptr || llvm::isa<llvm::ConstantData>(pointer))
        return type;
    for (const llvm::User* user : pointer.users())
        if (llvm::Type* type = typeIn(user, "llvm.spv.assign.ptr.type"))
            return type;
    return nullptr;
}

bool hasOnlyComment(const llvm::InlineAsm& assembly) {
    const std::string_view text = llvm::StringRef(assembly.getAsmString()).trim();
    return text.empty() ||
           ((text.starts_with("; ") || text.starts_with("//")) && text.find('\n') == std::string_view::npos);
}

/// `llvm.read_register` names it in a node of metadata.
std::string registerReadBy(const llvm::CallBase& call) {
    const auto* wrapper = llvm::dyn_cast<llvm::MetadataAsValue>(call.getArgOperand(0));
    const auto* node = wrapper != nullptr ? llvm::dyn_cast<llvm::MDNode>(wrapper->getMetadata()) : nullptr;
    const auto* name = node != nullptr && node->getNumOperands() > 0
                           ? llvm::dyn_cast_or_null<llvm::MDString>(node->getOperand(0))
                           : nullptr;
    return name != nullptr ? name->getString().str() : "without a name";
}

/// The name in the table of operations.
std::string operationOf(const llvm::Instruction& instruction) {
    if (const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(&instruction))
        return "icmp " + llvm::CmpInst::getPredicateName(comparison->getPredicate()).str();
    if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction))
        return "atomicrmw " + llvm::AtomicRMWInst::getOperationName(update->getOperation()).str();
    return instruction.getOpcodeName();
}

} // namespace

void FunctionLowering::lowerInstruction(const llvm::Instruction& instruction) {
    current_.flags = flagsOf(instruction);
    if (lowerMove(instruction))
        return;
    const std::string operation = operationOf(instruction);
    if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
        lowerCall(*call);
    } else if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
        current_.alignment = load->getAlign().value();
        if (!lowerBuiltInVariable(*load))
            lowerAccess(*load, *load->getPointerOperand(), nullptr);
    } else if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
        current_.alignment = store->getAlign().value();
        lowerAccess(*store, *store->getPointerOperand(), store->getValueOperand());
    } else if (const auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
        lowerAddress(*element->getSourceElementType(), element->operands());
    } else if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
        current_.name = variable->getName().str();
        emit(operation, operandsOf(instruction.operands())).immediate =
            static_cast<std::int64_t>(bytesOf(*variable->getAllocatedType(), layout_));
    } else if (involvesWideIntegers(instruction)) {
        lowerWide(instruction, operation);
    } else if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&instruction)) {
        for (const auto& each : choice->cases())
            current_.list.push_back(static_cast<std::int64_t>(each.getCaseValue()->getZExtValue()));
        emit(operation, {operandOf(*choice->getCondition())});
    } else if (operation == "br") {
        emit(instruction.getNumSuccessors() == 1 ? "jump" : "br", {operandOf(*instruction.getOperand(0))});
    } else {
        Instruction& lowered = emit(operation, operandsOf(instruction.operands()));
        if (const auto* comparison = llvm::dyn_cast<llvm::FCmpInst>(&instruction))
            lowered.immediate = comparison->getPredicate();
        applyFloatingPointFlags(instruction, lowered);
    }
    applyRange(instruction);
}

std::uint32_t FunctionLowering::firstFieldOf(llvm::Type* aggregate, llvm::ArrayRef<unsigned> indices) {
    std::uint32_t first = 0;
    for (const unsigned index : indices) {
        if (aggregate->isArrayTy())
            first += index * shapeOf(*aggregate->getArrayElementType()).count;
        for (unsigned earlier = 0; aggregate->isStructTy() && earlier < index; ++earlier)
            first += shapeOf(*aggregate->getStructElementType(earlier)).count;
        aggregate = llvm::ExtractValueInst::getIndexedType(aggregate, index);
    }
    return first;
}

/// False for an instruction that does more than put registers side by side.
bool FunctionLowering::lowerMove(const llvm::Instruction& instruction) {
    const auto operand = [&](unsigned index) { return operandOf(*instruction.getOperand(index)); };
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
        if (!phiInputs_.contains(phi))
            phiInputs_[phi] = allocate(*phi->getType());
        emit("concatenate", {phiInputs_[phi]});
    } else if (const auto* extraction = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction)) {
        const std::uint32_t first =
            firstFieldOf(extraction->getOperand(0)->getType(), extraction->getIndices());
        emit("concatenate", {operand(0).slice(first, current_.result.count)});
    } else if (const auto* insertion = llvm::dyn_cast<llvm::InsertValueInst>(&instruction)) {
        const std::uint32_t first = firstFieldOf(insertion->getType(), insertion->getIndices());
        const std::uint32_t end = first + operand(1).count;
        emit("concatenate",
             {operand(0).slice(0, first), operand(1), operand(0).slice(end, operand(0).count - end)});
    } else if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction);
               shuffle != nullptr && !involvesWideIntegers(instruction)) {
        const Operand left = operand(0);
        const Operand right = operand(1);
        std::vector<Operand> elements;
        for (const int index : shuffle->getShuffleMask())
            elements.push_back(index < 0 ? constant(left.type, {.undef = left.type.mask()})
                               : std::cmp_less(index, left.count) ? left.slice(index, 1)
                                                                  : right.slice(index - left.count, 1));
        emit("concatenate", std::move(elements));
    } else if (const std::optional<std::uint32_t> index = constantIndexOf(instruction)) {
        const bool inserts = llvm::isa<llvm::InsertElementInst>(instruction);
        const std::uint32_t count = inserts ? operand(1).count : current_.result.count;
        const std::uint32_t end = (*index + 1) * count;
        emit("concatenate", inserts ? std::vector{operand(0).slice(0, end - count), operand(1),
                                                  operand(0).slice(end, operand(0).count - end)}
                                    : std::vector{operand(0).slice(end - count, count)});
    } else if (llvm::isa<llvm::BitCastInst>(instruction)) {
        emit("repack", {operand(0)});
    } else {
        return false;
    }
    return true;
}

void FunctionLowering::lowerWide(const llvm::Instruction& instruction, const std::string& operation) {
    const std::vector<Operand> operands = operandsOf(instruction.operands());
    const bool isOfVectors =
        instruction.getType()->isVectorTy() || instruction.getOperand(0)->getType()->isVectorTy();
    if (instruction.isBitwiseLogicOp() || operation == "freeze" || operation == "ret" ||
        (operation == "select" && operands[0].count == 1))
        emit(operation, operands);
    else if (!isOfVectors && (operation == "trunc" || operation == "zext"))
        emit("repack", operands);
    else if (const std::optional<Operation> wide = isOfVectors ? std::nullopt : wideOperationOf(instruction))
        static_cast<Operation&>(emit("concatenate", operands)) = *wide;
    else
        refuse(operation + " on integers of more than 64 bits");
}

/// `uses` are the pointer and the indices.
void FunctionLowering::lowerAddress(llvm::Type& pointee, llvm::iterator_range<const llvm::Use*> uses) {
    std::vector<Operand> operands{operandOf(**uses.begin())};
    const llvm::ArrayRef<llvm::Use> indices(uses.begin() + 1, uses.end());
    Bits offset = 0;
    for (auto step = llvm::gep_type_begin(&pointee, indices); step != llvm::gep_type_end(&pointee, indices);
         ++step) {
        const auto* index = llvm::dyn_cast<llvm::Constant>(step.getOperand());
        const std::uint64_t stride = bytesOf(*step.getIndexedType(), layout_);
        if (llvm::StructType* structure = step.getStructTypeOrNull()) {
            offset += layout_.getStructLayout(structure)->getElementOffset(
                index->getUniqueInteger().getZExtValue());
        } else if (isWideInteger(*step.getOperand()->getType())) {
            refuse("an index of more than 64 bits");
        } else if (const auto* number = llvm::dyn_cast_or_null<llvm::ConstantInt>(index)) {
            offset += number->getSExtValue() * stride;
        } else {
            operands.push_back(operandOf(*step.getOperand()));
            current_.list.push_back(static_cast<std::int64_t>(stride));
        }
    }
    emit("getelementptr", std::move(operands)).immediate = static_cast<std::int64_t>(offset);
}

/// There is one access for each run of fields that have one type and lie side by side.
void FunctionLowering::lowerAccess(const llvm::Instruction& access, const llvm::Value& pointer,
                                   const llvm::Value* stored) {
    llvm::Type& type = *(stored != nullptr ? stored : &access)->getType();
    const Operand whole = stored != nullptr ? operandOf(*stored) : current_.result;
    const std::vector<Field> fields = fieldsOf(type, layout_).value_or(std::vector<Field>());
    if (!type.isAggregateType() && whole.count > 1 && whole.type.bits % 8 != 0)
        refuse("an access to memory of the type " + textOf(type));
    for (std::uint32_t first = 0, end = 0; first < fields.size() && refusal_.empty(); first = end) {
        const Field& field = fields[first];
        while (end < fields.size() && fields[end].type == field.type &&
               fields[end].offset == field.offset + (end - first) * field.type.bytes())
            ++end;
        Operand part = whole.slice(first, end - first);
        part.type = field.type;
        Instruction& lowered = stored != nullptr ? emit("store", {part, operandOf(pointer)})
                                                 : emit("load", {operandOf(pointer)});
        lowered.result = stored != nullptr ? Operand() : part;
        lowered.immediate = static_cast<std::int64_t>(field.offset);
        lowered.shown = end == fields.size() ? whole : Operand();
    }
}

/// SPIR-V has a variable for what OpenCL C has a work-item function.
bool FunctionLowering::lowerBuiltInVariable(const llvm::LoadInst& load) {
    llvm::APInt offset(layout_.getIndexTypeSizeInBits(load.getPointerOperandType()), 0);
    const llvm::Value* variable =
        load.getPointerOperand()->stripAndAccumulateConstantOffsets(layout_, offset, true);
    const std::string name = llvm::isa<llvm::GlobalVariable>(variable) ? variable->getName().str() : "";
    if (!name.starts_with("__spirv_BuiltIn") || current_.result.count == 0)
        return false;
    for (std::uint32_t element = 0; element < current_.result.count; ++element) {
        const Bits dimension = offset.getZExtValue() / current_.result.type.bytes() + element;
        Instruction& lowered = emit("concatenate", {constant({}, {.bits = dimension})});
        lowered.result = current_.result.slice(element, 1);
        if (!resolveOpenClBuiltIn(name, lowered))
            refuse(name);
    }
    return true;
}

void FunctionLowering::lowerCall(const llvm::CallBase& call) {
    const auto* callee = llvm::dyn_cast<llvm::Function>(call.getCalledOperand()->stripPointerCasts());
    if (const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand())) {
        // Libraries pass a value through assembly that does nothing, to keep the optimiser away from it.
        const bool passesValue = call.arg_size() == 1 && call.getType() == call.getArgOperand(0)->getType() &&
                                 std::string_view(assembly->getConstraintString()).ends_with(",0");
        if (!hasOnlyComment(*assembly) || (!passesValue && !call.getType()->isVoidTy()))
            refuse("inline assembly");
        else if (passesValue)
            emit("concatenate", operandsOf(call.args()));
        return;
    }
    if (callee != nullptr && callee->isDeclaration()) {
        const std::string name = callee->getName().str();
        if (name.starts_with("llvm.read_register.")) {
            emit("register " + registerReadBy(call), {});
            return;
        }
        if (name.starts_with("llvm.spv.") && lowerSpirvIntrinsic(call, name))
            return;
        Instruction& lowered = emit("concatenate", operandsOf(call.args()));
        if (const std::optional<Operation> wide =
                involvesWideIntegers(call) ? wideOperationOf(call) : std::nullopt)
            static_cast<Operation&>(lowered) = *wide;
        else if (involvesWideIntegers(call) || !resolveBuiltIn(name, lowered))
            refuse(name);
        applyFloatingPointFlags(call, lowered);
        return;
    }

    std::vector<Operand> operands = operandsOf(call.args());
    int copies = 0;
    for (unsigned index = 0; index < call.arg_size(); ++index) {
        if (!call.isByValArgument(index))
            continue;
        const Operand copy = allocate(*call.getArgOperand(index)->getType());
        const Operand bytes =
            constant({.bits = 64}, {.bits = bytesOf(*call.getParamByValType(index), layout_)});
        Instruction& allocation = emit("alloca", {bytes});
        allocation.result = copy;
        allocation.immediate = 1;
        ++copies;
        emit("llvm.memcpy", {copy, std::exchange(operands[index], copy), bytes});
    }
    operands.insert(operands.begin(), operandOf(*call.getCalledOperand()));
    emit("call", operands);
    // The lanes of an indirect call may come back at different times.
    if (copies > 0 && !call.isIndirectCall())
        emit("free copies", {}).immediate = copies;
    if (call.getType()->isFPOrFPVectorTy() && (call.hasNoNaNs() || call.hasNoInfs())) {
        operands.front() = current_.result;
        std::erase_if(operands, [](const Operand& operand) { return !operand.type.isFloat(); });
        applyFloatingPointFlags(call, emit("first operand", std::move(operands)));
    }
}

/// LLVM's SPIR-V back end wraps instructions in intrinsics, to carry their types through instruction
/// selection.
bool FunctionLowering::lowerSpirvIntrinsic(const llvm::CallBase& call, std::string_view name) {
    name.remove_prefix(std::string_view("llvm.spv.").size());
    const auto argument = [&](unsigned index) { return operandOf(*call.getArgOperand(index)); };
    const auto is = [&](std::string_view stem) {
        return name.starts_with(stem) && (name.size() == stem.size() || name[stem.size()] == '.');
    };
    if (is("assign") || is("init.global") || is("unref.global") || is("value.md") || is("lifetime"))
        return true;
    if (is("ptrcast") || is("bitcast") || is("track.constant"))
        emit("repack", {argument(0)});
    else if (llvm::Type* pointee = is("gep") ? assignedPointeeOf(*call.getArgOperand(1)) : nullptr)
        lowerAddress(*pointee, llvm::drop_begin(call.args()));
    else if (is("const.composite")) // of any other type than a vector, it is only a placeholder
        emit(call.getType()->isVectorTy() ? "concatenate" : "zero", operandsOf(call.args()));
    else if (is("extractelt"))
        emit("extractelement", operandsOf(call.args()));
    else if (is("insertelt"))
        emit("insertelement", operandsOf(call.args()));
    else
        return false;
    return true;
}

void FunctionLowering::applyFloatingPointFlags(const llvm::Instruction& instruction, Instruction& lowered) {
    const auto* operation = llvm::dyn_cast<llvm::FPMathOperator>(&instruction);
    if (operation == nullptr)
        return;
    const llvm::FastMathFlags flags = operation->getFastMathFlags();
    const bool isUnsafe = isIgc_ || source_.getFnAttribute("unsafe-fp-math").getValueAsString() == "true";
    const bool approximates =
        isUnsafe || flags.allowReassoc() || flags.allowReciprocal() || flags.approxFunc();
    lowered.flags |= (flags.noNaNs() ? Instruction::NoNans : 0) |
                     (flags.noInfs() ? Instruction::NoInfinities : 0) |
                     (flags.noSignedZeros() || isUnsafe ? Instruction::NoSignedZeros : 0) |
                     (flags.allowReassoc() || isUnsafe ? Instruction::Reassociates : 0);
    function_.hasFastMath |= approximates || flags.noNaNs() || flags.noInfs();

    const auto isOneOf = [&](std::initializer_list<const char*> names) {
        return lowered.rounding == FE_TONEAREST && llvm::any_of(names, [&](const char* each) {
                   return lowered.formula == operationNamed(each).formula;
               });
    };
    const bool flushes =
        source_.getDenormalMode(instruction.getType()->getScalarType()->isDoubleTy()
                                    ? llvm::APFloat::IEEEdouble()
                                    : llvm::APFloat::IEEEsingle()) != llvm::DenormalMode::getIEEE();
    lowered.ulps = std::max(lowered.ulps, operation->getFPAccuracy());
    if (approximates && isOneOf({"fdiv", "frem", "llvm.sqrt"}))
        lowered.ulps = std::max(lowered.ulps, kApproximate);
    if ((approximates || flags.allowContract() || flushes) &&
        isOneOf({"fadd", "fsub", "fmul", "fdiv", "fptrunc", "llvm.fma", "llvm.sqrt"}))
        lowered.ulps = std::max(lowered.ulps, 1.0F);
}

void FunctionLowering::applyRange(const llvm::Instruction& instruction) {
    const std::optional<llvm::ConstantRange> range = compat::rangeOf(instruction);
    if (!range || range->isFullSet() || range->getBitWidth() > 64 || current_.result.count == 0)
        return;
    const Scalar type = current_.result.type;
    emit("range", {current_.result, constant(type, {.bits = range->getLower().getZExtValue()}),
                   constant(type, {.bits = range->getUpper().getZExtValue()})});
}

} // namespace irscope::worker::lowering
