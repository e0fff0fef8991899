// All dialects that irscope knows of.
#pragma once

#include "core/ir/Dialect.h"

#include <memory>

namespace irscope {

const Dialect& llvmIr();
/// The first `@name` in a line of LLVM IR, as the trace knows it. Empty if there is none.
QString firstGlobalIn(std::string_view line);
/// The line with `define`, in a function's text, which may start with comments.
std::string_view defineLineOf(std::string_view function);
/// Whether a name such as `%6` is only a number.
bool isNumberedName(std::string_view name);
/// Whether a line of IR or machine code only tells a debugger about a variable or a label.
bool isDebugStatement(std::string_view line);

/// LLVM's machine code.
const Dialect& mir();
/// OpenCL C, and what has its looks: C++ and the shading languages.
const Dialect& sourceCode();
const Dialect& spirv();
std::vector<std::unique_ptr<Dialect>> makeMlirDialects();
std::vector<std::unique_ptr<Dialect>> makeShaderDialects();
const Dialect& python();
/// Words and punctuation, without colours.
const Dialect& plainText();

/// For an id that this irscope does not know, as in the trace of a later one, it is read as plain text.
const Dialect& dialectNamed(const QString& id);

void registerDialect(std::unique_ptr<Dialect> dialect);

/// For a file that no trace has a part for, by its name.
const Dialect& dialectOfFile(const QString& path);

/// What a whole module is written in, where LLVM has printed it.
const Dialect& dialectOfModule(std::string_view module);

} // namespace irscope
