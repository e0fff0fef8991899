// The constants of all versions of a kernel, and the addresses of its functions and variables. A symbol keeps
// its address from version to version, so a function that has not changed need not be lowered again.
#pragma once

#include "core/worker/lowering/Types.h"

namespace irscope::worker::lowering {

class Constants {
public:
    /// Nothing if there are more local variables than the interpreter has addresses for.
    std::optional<Bits> addressOf(const llvm::GlobalValue& global);

    /// One for each field. Nothing for a constant that is not supported.
    std::optional<std::vector<Value>> valuesOf(const llvm::Constant& constant,
                                               const llvm::DataLayout& layout);

    /// Registers that hold the values in every lane, as long as this object lives.
    const Register* registersOf(const std::vector<Value>& values);

    Variable variableOf(const llvm::GlobalVariable& global);

private:
    bool append(const llvm::Constant& constant, const llvm::DataLayout& layout, std::vector<Value>& values);
    std::optional<Bits> evaluate(const llvm::Constant& constant, const llvm::DataLayout& layout);
    bool write(const llvm::Constant& constant, const llvm::DataLayout& layout, std::uint8_t* bytes);

    std::map<std::string, std::uint32_t> symbols_;
    std::map<std::string, std::uint32_t> localVariables_;
    std::map<std::vector<Value>, std::vector<Register>> registers_;
};

} // namespace irscope::worker::lowering
