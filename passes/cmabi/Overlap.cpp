// A front end passes part of a vector by reference as a temporary, and writes it back after the call. Where
// two such parts overlap, the order of writing back decides the result.
#include "passes/cmabi/Steps.h"

#include <llvm/IR/InstIterator.h>

namespace irscope::passes::cmabi {
namespace {

using llvm::Value;

/// For each byte, the operand of the call that it was loaded from, counted from 1; else 0.
using Sources = std::vector<unsigned>;

class Tracker {
public:
    explicit Tracker(const llvm::CallInst& call) : call_(call), layout_(call.getModule()->getDataLayout()) {}

    std::optional<std::pair<unsigned, unsigned>> findOverlap() {
        for (const llvm::Instruction* next = call_.getNextNode(); next != nullptr && !overlap_;
             next = next->getNextNode())
            if (next->getDebugLoc() == call_.getDebugLoc())
                visit(*next);
        return overlap_;
    }

private:
    std::size_t sizeOf(llvm::Type* type) const { return layout_.getTypeStoreSize(type).getKnownMinValue(); }

    void visit(const llvm::Instruction& instruction) {
        if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
            const auto* operand = llvm::find(call_.args(), load->getPointerOperand());
            sources_[load] = operand != call_.arg_end()
                                 ? Sources(sizeOf(load->getType()), operand->getOperandNo() + 1)
                                 : inMemory_.lookup(load->getPointerOperand());
        } else if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
            const Sources stored = sources_.lookup(store->getValueOperand());
            for (std::size_t byte = 0; byte < stored.size(); ++byte)
                put(inMemory_[store->getPointerOperand()], byte, stored[byte]);
        } else if (llvm::isa<llvm::BitCastInst>(instruction)) {
            sources_[&instruction] = sources_.lookup(instruction.getOperand(0));
        } else if (isCallTo(&instruction, "llvm.genx.wrregioni") ||
                   isCallTo(&instruction, "llvm.genx.wrregionf")) {
            writeRegion(llvm::cast<llvm::CallInst>(instruction));
        }
    }

    /// Its operands: the vector, the new lanes, the stride of rows, their width, the stride in a row, the
    /// offset.
    void writeRegion(const llvm::CallInst& write) {
        std::array<std::uint64_t, 4> shape{};
        for (unsigned index = 0; index < shape.size(); ++index) {
            const auto* number = index + 2 < write.arg_size()
                                     ? llvm::dyn_cast<llvm::ConstantInt>(write.getArgOperand(index + 2))
                                     : nullptr;
            if (number == nullptr || !write.getType()->isSized())
                return;
            shape[index] = number->getLimitedValue();
        }
        const auto [rowStride, width, stride, offset] = shape;
        Sources result = sources_.lookup(write.getArgOperand(0));
        const Sources written = sources_.lookup(write.getArgOperand(1));
        const std::size_t laneSize = sizeOf(write.getType()->getScalarType());
        for (std::size_t byte = 0; byte < written.size() && width > 0 && laneSize > 0; ++byte) {
            const std::size_t lane = byte / laneSize;
            const std::size_t target =
                offset + (lane / width * rowStride + lane % width * stride) * laneSize + byte % laneSize;
            if (target < sizeOf(write.getType()))
                put(result, target, written[byte]);
        }
        sources_[&write] = std::move(result);
    }

    void put(Sources& sources, std::size_t byte, unsigned operand) {
        sources.resize(std::max(sources.size(), byte + 1));
        if (operand == 0)
            return;
        if (sources[byte] != 0 && sources[byte] != operand && !overlap_)
            overlap_ = std::minmax(sources[byte], operand);
        sources[byte] = operand;
    }

    const llvm::CallInst& call_;
    const llvm::DataLayout& layout_;
    llvm::DenseMap<const Value*, Sources> sources_;
    llvm::DenseMap<const Value*, Sources> inMemory_;
    std::optional<std::pair<unsigned, unsigned>> overlap_;
};

} // namespace

void diagnoseOverlaps(llvm::Function& function, Context& context) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
        const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
        if (call == nullptr || call->getCalledFunction() == nullptr || !call->getDebugLoc() ||
            llvm::count_if(call->args(),
                           [](const Value* operand) { return operand->getType()->isPointerTy(); }) < 2)
            continue;
        if (const auto overlap = Tracker(*call).findOverlap()) {
            const llvm::DILocation& location = *call->getDebugLoc();
            std::string message;
            llvm::raw_string_ostream(message)
                << "CMABI failed for: <" << *call << ' ' << location.getFilename() << " : "
                << location.getLine() << " : " << location.getColumn() << ">: by reference arguments "
                << overlap->first << " and " << overlap->second << " overlap";
            context.error(message);
        }
    }
}

} // namespace irscope::passes::cmabi
