// How the values of LLVM's types are cut into the interpreter's scalars.
#pragma once

#include "core/worker/Compat.h"
#include "core/worker/interpreter/Program.h"

namespace irscope::worker::lowering {

using namespace interpreter;

/// The scalars of a value, with their places in memory. Nothing for a type that is not supported, or too
/// large.
std::optional<std::vector<Field>> fieldsOf(llvm::Type& type, const llvm::DataLayout& layout);

std::uint64_t bytesOf(llvm::Type& type, const llvm::DataLayout& layout);

/// Whether it is an integer of more than 64 bits, or a vector of such.
bool isWideInteger(const llvm::Type& type);

std::string textOf(const llvm::Type& type);

} // namespace irscope::worker::lowering
