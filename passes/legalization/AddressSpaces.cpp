// Pointers into shared local memory are offsets, and mean nothing in another address space.
#include "passes/legalization/Rules.h"
#include "passes/schema/ImplicitArguments.h"

namespace irscope::passes::legalization {
namespace {

constexpr unsigned kPrivate = 0;
constexpr unsigned kLocal = 3;
constexpr unsigned kGeneric = 4;

/// The implicit argument that says where local memory appears among generic addresses.
llvm::Argument* windowStart(llvm::Function& function, const ModuleMetadata& metadata) {
    constexpr int kId = schema::implicitArgumentId(kIdTable, "LOCAL_MEMORY_STATELESS_WINDOW_START_ADDRESS");
    const std::vector<ArgumentInfo> implicit = metadata.implicitArguments(function);
    const auto found = std::ranges::find(implicit, kId, &ArgumentInfo::id);
    if (found == implicit.end() || implicit.size() > function.arg_size())
        return nullptr;
    llvm::Argument* argument = function.getArg(function.arg_size() - (implicit.end() - found));
    return argument->getType()->isPointerTy() ? argument : nullptr;
}

} // namespace

bool legalizeAddressSpaceCast(Rewriter& rewriter, llvm::Instruction& instruction) {
    auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(&instruction);
    if (cast == nullptr || cast->getSrcAddressSpace() != kLocal || cast->getDestAddressSpace() == kPrivate)
        return false;
    if (cast->getDestAddressSpace() != kGeneric ||
        llvm::isa<llvm::ConstantPointerNull>(cast->getPointerOperand()))
        return rewriter.replace(*cast, llvm::Constant::getNullValue(cast->getType()),
                                "a cast out of local memory became null");

    llvm::Argument* start = windowStart(*cast->getFunction(), rewriter.context.metadata());
    if (start == nullptr || cast->getType()->isVectorTy())
        return false;
    auto& build = rewriter.build;
    llvm::Type* address = rewriter.layout.getIntPtrType(start->getType());
    llvm::Value* offset =
        build.CreateZExtOrTrunc(build.CreatePtrToInt(cast->getPointerOperand(), build.getInt16Ty()), address);
    return rewriter.replace(
        *cast,
        build.CreateIntToPtr(build.CreateAdd(build.CreatePtrToInt(start, address), offset), cast->getType()),
        "a cast from local to generic memory now adds the start of the local window");
}

} // namespace irscope::passes::legalization
