// All operations that the interpreter knows, by name. What is in none of these tables is not supported.
#pragma once

#include "core/worker/interpreter/Program.h"

#include <unordered_map>

namespace irscope::worker::interpreter {

/// An opcode has its own name, as "add" or "icmp slt". An intrinsic's lacks the suffixes for types, and an
/// OpenCL built-in's is "cl " and its name in the source.
using Table = std::unordered_map<std::string, Operation>;

/// What the names of one family start with.
struct Prefix {
    const char* text;

    std::string operator+(std::string_view rest) const { return std::string(text).append(rest); }
};

/// Null if there is none.
const Operation* findOperation(const std::string& name);
/// For one that there must be.
const Operation& operationNamed(const std::string& name);

/// Gives a call the operation of the function that it calls, if that is one that the interpreter knows.
bool resolveBuiltIn(std::string_view symbol, Instruction& call);

/// The same for a built-in with this name in the source, of which SPIR-V has variables too.
bool resolveOpenClBuiltIn(std::string name, Instruction& call);

/// Each file of this folder has one of these. Later ones may use the entries of earlier ones.
void addIntegerOperations(Table& table);
void addFloatOperations(Table& table);
void addMoves(Table& table);
void addAccesses(Table& table);
void addControl(Table& table);
void addOpenCl(Table& table);
void addImages(Table& table);
void addSubGroups(Table& table);
void addAmdgpu(Table& table);
void addNvptx(Table& table);
void addIgc(Table& table);

/// Gives an entry more names. Each starts with `prefix`.
void alias(Table& table, Prefix prefix,
           std::initializer_list<std::pair<const char*, const char*>> newAndOldNames);

inline Operation with(Operation operation, std::int64_t immediate) {
    operation.immediate = immediate;
    return operation;
}

inline Operation inexact(Operation operation, float ulps) {
    operation.ulps = ulps;
    return operation;
}

inline Operation rounded(Operation operation, int rounding) {
    operation.rounding = rounding;
    return operation;
}

/// The accuracy that stands for that of the hardware's approximations, and of a library's functions.
inline constexpr float kApproximate = 4;

} // namespace irscope::worker::interpreter
