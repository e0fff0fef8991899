#include "passes/image-analysis/Origin.h"

#include "passes/Building.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace irscope::passes::images {
namespace {

using llvm::dyn_cast;
using llvm::isa;

/// The fields that lead from an aggregate to the handle, outermost first.
using Path = llvm::SmallVector<std::uint64_t>;

constexpr int kMaxDepth = 256;

/// The indices after the first, if all are constant.
std::optional<Path> fieldsOf(const llvm::GetElementPtrInst& address) {
    if (!address.hasAllConstantIndices())
        return std::nullopt;
    Path path;
    for (unsigned operand = 2; operand < address.getNumOperands(); ++operand)
        path.push_back(llvm::cast<llvm::ConstantInt>(address.getOperand(operand))->getLimitedValue());
    return path;
}

/// The scalar that was put at a lane of a vector.
const llvm::Value* scalarAt(const llvm::Value* vector, std::uint64_t lane) {
    for (int steps = 0; steps < kMaxDepth; ++steps) {
        if (const auto* insert = dyn_cast<llvm::InsertElementInst>(vector)) {
            const auto* index = dyn_cast<llvm::ConstantInt>(insert->getOperand(2));
            if (index == nullptr || index->getLimitedValue() == lane)
                return index != nullptr ? insert->getOperand(1) : nullptr;
            vector = insert->getOperand(0);
        } else if (const auto* shuffle = dyn_cast<llvm::ShuffleVectorInst>(vector)) {
            if (lane >= shuffle->getShuffleMask().size() || shuffle->getMaskValue(lane) < 0)
                return nullptr;
            const unsigned width = llvm::cast<llvm::VectorType>(shuffle->getOperand(0)->getType())
                                       ->getElementCount()
                                       .getKnownMinValue();
            vector = shuffle->getOperand(shuffle->getMaskValue(lane) / width);
            lane = shuffle->getMaskValue(lane) % width;
        } else if (const auto* cast = dyn_cast<llvm::BitCastInst>(vector)) {
            vector = cast->getOperand(0);
            if (cast->getSrcTy()->getScalarSizeInBits() != 2 * cast->getDestTy()->getScalarSizeInBits())
                return nullptr;
            if (!cast->getSrcTy()->isVectorTy())
                return vector;
            lane /= 2;
        } else if (const auto* toInteger = dyn_cast<llvm::PtrToIntInst>(vector)) {
            vector = toInteger->getOperand(0);
        } else {
            return nullptr;
        }
    }
    return nullptr;
}

class Tracer {
public:
    Tracer(const llvm::Function& function, const ModuleMetadata& metadata)
        : function_(function), metadata_(metadata) {}

    const llvm::Value* trace(const llvm::Value* value, Path path = {}) {
        // Only unreachable code, and memory that is stored to itself, go round without a phi.
        for (int steps = 0; value != nullptr && steps < kMaxDepth; ++steps) {
            if (isa<llvm::Argument, llvm::ConstantInt>(value))
                return value;
            if (const auto* phi = dyn_cast<llvm::PHINode>(value))
                return commonOrigin(*phi, path);
            if (const auto* variable = dyn_cast<llvm::AllocaInst>(value))
                return originOfContent(*variable, path);
            value = stepBack(*value, path);
        }
        return nullptr;
    }

private:
    /// A forward search for what is stored in a variable.
    struct Search {
        llvm::SmallPtrSet<const llvm::Value*, 16> visited;
        const llvm::Value* copiedFrom = nullptr;
        Path pathInCopy;
    };

    const llvm::Value* stepBack(const llvm::Value& value, Path& path) const {
        if (const auto* cast = dyn_cast<llvm::CastInst>(&value))
            return cast->getOperand(0);
        if (const auto* operation = dyn_cast<llvm::BinaryOperator>(&value)) {
            if (isa<llvm::Constant>(operation->getOperand(1)))
                return operation->getOperand(0);
            return isa<llvm::Constant>(operation->getOperand(0)) ? operation->getOperand(1) : nullptr;
        }
        if (const auto* call = dyn_cast<llvm::CallInst>(&value))
            return isCallTo(call, "__translate_sampler_initializer") && call->arg_size() > 0
                       ? call->getArgOperand(0)
                       : nullptr;
        if (const auto* extract = dyn_cast<llvm::ExtractElementInst>(&value)) {
            const auto* lane = dyn_cast<llvm::ConstantInt>(extract->getIndexOperand());
            return lane != nullptr ? scalarAt(extract->getVectorOperand(), lane->getLimitedValue()) : nullptr;
        }
        if (const auto* load = dyn_cast<llvm::LoadInst>(&value)) {
            const auto* global =
                dyn_cast<llvm::GlobalVariable>(load->getPointerOperand()->stripPointerCasts());
            return global != nullptr ? initialValue(*global) : load->getPointerOperand();
        }
        if (const auto* address = dyn_cast<llvm::GetElementPtrInst>(&value)) {
            const std::optional<Path> outer = fieldsOf(*address);
            if (!outer)
                return nullptr;
            path.insert(path.begin(), outer->begin(), outer->end());
            return address->getPointerOperand();
        }
        return inlineSampler(value);
    }

    static const llvm::Value* initialValue(const llvm::GlobalVariable& global) {
        if (!global.hasInitializer())
            return nullptr;
        const llvm::Constant* value = global.getInitializer();
        return llvm::dyn_cast_or_null<llvm::ConstantInt>(
            value->getType()->isStructTy() ? value->getAggregateElement(0U) : value);
    }

    /// An inline sampler's handle is its index, as a pointer.
    const llvm::Value* inlineSampler(const llvm::Value& value) const {
        const auto* toInteger = dyn_cast<llvm::ConstantExpr>(&value);
        if (toInteger == nullptr || toInteger->getOpcode() != llvm::Instruction::PtrToInt)
            return nullptr;
        const llvm::Constant* pointer = toInteger->getOperand(0);
        const auto* toPointer = dyn_cast<llvm::ConstantExpr>(pointer);
        const auto* index = toPointer != nullptr && toPointer->getOpcode() == llvm::Instruction::IntToPtr
                                ? dyn_cast<llvm::ConstantInt>(toPointer->getOperand(0))
                                : nullptr;
        if (index == nullptr && !pointer->isNullValue())
            return nullptr;
        const auto bits =
            metadata_.inlineSamplerValue(function_, index != nullptr ? index->getLimitedValue() : 0);
        return bits ? llvm::ConstantInt::getSigned(llvm::Type::getInt64Ty(value.getContext()), *bits)
                    : nullptr;
    }

    /// A phi that is met again adds nothing new, and stands for itself.
    const llvm::Value* commonOrigin(const llvm::PHINode& phi, const Path& path) {
        if (!entered_.insert(&phi).second)
            return &phi;
        const llvm::Value* common = &phi;
        for (const llvm::Value* incoming : phi.incoming_values()) {
            const llvm::Value* origin = trace(incoming, path);
            if (origin == nullptr || (!isa<llvm::PHINode>(origin) && common != &phi && origin != common))
                return nullptr;
            if (!isa<llvm::PHINode>(origin))
                common = origin;
        }
        return common;
    }

    const llvm::Value* originOfContent(const llvm::AllocaInst& variable, const Path& path) {
        if (!entered_.insert(&variable).second)
            return nullptr;
        Search search;
        const llvm::Value* stored = storedAt(variable, path, search);
        const llvm::Value* origin =
            stored != nullptr ? trace(stored) : trace(search.copiedFrom, search.pathInCopy);
        entered_.erase(&variable);
        return origin;
    }

    const llvm::Value* storedAt(const llvm::Value& pointer, llvm::ArrayRef<std::uint64_t> path,
                                Search& search) {
        if (isa<llvm::ConstantData>(pointer))
            return nullptr;
        for (const llvm::Use& use : pointer.uses())
            if (search.visited.insert(use.getUser()).second)
                if (const llvm::Value* stored = storedThrough(use, path, search))
                    return stored;
        return nullptr;
    }

    const llvm::Value* storedThrough(const llvm::Use& use, llvm::ArrayRef<std::uint64_t> path,
                                     Search& search) {
        const llvm::User& user = *use.getUser();
        if (const auto* address = dyn_cast<llvm::GetElementPtrInst>(&user)) {
            const std::optional<Path> fields = fieldsOf(*address);
            if (fields && path.take_front(fields->size()).equals(*fields))
                return storedAt(user, path.drop_front(fields->size()), search);
            return path.empty() && address->hasAllZeroIndices() ? storedAt(user, path, search) : nullptr;
        }
        if (isa<llvm::CastInst>(user) || (isa<llvm::LoadInst>(user) && user.getType()->isPointerTy()))
            return storedAt(user, path, search);
        if (const auto* store = dyn_cast<llvm::StoreInst>(&user))
            return store->getPointerOperand() == use.get()
                       ? store->getValueOperand()
                       : storedThroughAlias(*store->getPointerOperand(), path, search);
        if (const auto* copy = dyn_cast<llvm::MemCpyInst>(&user)) {
            if (copy->getRawDest() == use.get() && search.copiedFrom == nullptr) {
                search.copiedFrom = copy->getRawSource();
                search.pathInCopy.assign(path.begin(), path.end());
            }
            return nullptr;
        }
        const auto* call = dyn_cast<llvm::CallInst>(&user);
        return call != nullptr ? storedByCallee(*call, use.getOperandNo(), path, search) : nullptr;
    }

    /// The pointer itself was stored at `slot`, so what is loaded from there is the pointer again.
    const llvm::Value* storedThroughAlias(const llvm::Value& slot, llvm::ArrayRef<std::uint64_t> path,
                                          Search& search) {
        const llvm::Value* stored = storedAt(slot, path, search);
        const llvm::Value* base = slot.stripPointerCasts();
        return stored != nullptr || base == &slot ? stored : storedAt(*base, path, search);
    }

    const llvm::Value* storedByCallee(const llvm::CallInst& call, unsigned operand,
                                      llvm::ArrayRef<std::uint64_t> path, Search& search) {
        const llvm::Function* callee = call.getCalledFunction();
        if (callee == nullptr || callee->isDeclaration() || operand >= callee->arg_size())
            return nullptr;
        const llvm::Value* origin = trace(storedAt(*callee->getArg(operand), path, search));
        const auto* parameter = llvm::dyn_cast_or_null<llvm::Argument>(origin);
        return parameter != nullptr && parameter->getParent() == callee
                   ? call.getArgOperand(parameter->getArgNo())
                   : origin;
    }

    const llvm::Function& function_;
    const ModuleMetadata& metadata_;
    llvm::SmallPtrSet<const llvm::Value*, 8> entered_;
};

} // namespace

const llvm::Value* originOf(const llvm::Value* handle, const llvm::Function& function,
                            const ModuleMetadata& metadata) {
    const llvm::Value* origin = Tracer(function, metadata).trace(handle);
    const auto* argument = llvm::dyn_cast_or_null<llvm::Argument>(origin);
    if (argument != nullptr)
        return argument->getParent() == &function ? argument : nullptr;
    return llvm::dyn_cast_or_null<llvm::ConstantInt>(origin);
}

} // namespace irscope::passes::images
