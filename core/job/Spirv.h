// SPIR-V in both of its forms, through SPIRV-Tools.
#pragma once

#include "core/job/Input.h"

namespace irscope {

struct SpirvModule {
    std::string binary; ///< in this machine's byte order
    std::string text;
    bool isTooNew = false; ///< for the SPIRV-Tools in irscope, which then cannot validate it
};

/// Assembles or disassembles the input, whichever it needs.
Result<SpirvModule> readSpirv(const Input& input);

/// The same, but a binary may be left without its text, which takes far longer than to check it.
Result<SpirvModule> readSpirvBinary(const Input& input);

/// What `spirv-val` says; empty for a valid module.
QString complaintOfValidator(const SpirvModule& module);

/// The error has `spirv-val`'s message, and its line in the module's text.
Result<> validateForVulkan(const SpirvModule& module, const Input& input);

/// LLVM's back end writes a scalar zero as OpConstantNull, on which the translator aborts.
std::string withoutNullScalars(const std::string& binary);

/// Whether it is for Intel's vector compiler.
bool isForVectorCompiler(const SpirvModule& module);

/// Whether it is for Vulkan or OpenGL, and not a kernel.
bool isShader(const SpirvModule& module);

/// The version that assembly is assembled as, such as "1.2": the one in its header comment, if it has one.
QString spirvVersionOf(const std::string& assembly);

} // namespace irscope
