// The schemas, as data. To decode other named metadata, add a row to `kSchemas`.
#pragma once

#include "passes/schema/Enumerations.h"

namespace irscope::metadata {

/// How to read one value.
struct Field {
    std::string_view name;
    schema::Enumeration meanings;
    bool perArgument = false;    ///< a list with an element for each of the function's arguments
    bool isArgumentKind = false; ///< of the vector compiler
};

enum class Shape : std::uint8_t {
    Records,      ///< each operand is {function, the `fields` in order}
    Properties,   ///< each operand is {function, key, value, key, value, ...}
    Flags,        ///< each operand is {behaviour, key, value}
    IgcFunctions, ///< each operand is {function, list of {key, values}}; `fields` are by key
    IgcTree,      ///< every node is {name, payload}; `fields` are by name
    KernelLists,  ///< each operand is {function, {key, a value for each argument}, ...}
};

struct Schema {
    std::string_view name;
    Shape shape;
    std::span<const Field> fields;
};

// clang-format off
inline constexpr auto kFlagBehaviours = std::to_array<schema::Named>({
    {1, "error"}, {2, "warning"}, {3, "require"}, {4, "override"}, {5, "append"}, {6, "append unique"}, {7, "max"}, {8, "min"}});

inline constexpr auto kIgcFunctionFields = std::to_array<Field>({{"function_type", schema::kFunctionTypes}});

/// By name, or as `list/name` for a field of the records in a list.
inline constexpr auto kIgcTreeFields = std::to_array<Field>({
    {"m_OpenCLArgNames", {}, true}, {"m_OpenCLArgTypes", {}, true}, {"m_OpenCLArgBaseTypes", {}, true},
    {"m_OpenCLArgAddressSpaces", schema::kAddressSpaces, true}, {"m_OpenCLArgAccessQualifiers", {}, true},
    {"m_OpenCLArgTypeQualifiers", {}, true}, {"argAllocMDList/type", schema::kResourceTypes}});

inline constexpr auto kVectorKernelFields = std::to_array<Field>({
    {"name"}, {"kind", {}, true, true}, {"shared local memory"}, {"payload offset", {}, true},
    {"input/output", schema::kInputOutputKinds, true}, {"descriptor", {}, true}, {"named barriers"}, {"barriers"}});

inline constexpr auto kVectorInternalFields = std::to_array<Field>({
    {"offset in by-value argument", {}, true}, {"runtime index", {}, true}, {"linearizations"},
    {"binding table index", {}, true}, {"indirect stateless accesses"}});

/// OpenCL's lists, on functions or in `!opencl.kernels`. The first ones head an argument's row.
inline constexpr auto kOpenClFields = std::to_array<Field>({
    {"kernel_arg_type", {}, true}, {"kernel_arg_addr_space", schema::kAddressSpaces, true},
    {"kernel_arg_access_qual", {}, true}, {"kernel_arg_name", {}, true}, {"kernel_arg_base_type", {}, true},
    {"kernel_arg_type_qual", {}, true}});

inline constexpr auto kSchemas = std::to_array<Schema>({
    {"igc.functions", Shape::IgcFunctions, kIgcFunctionFields},
    {"IGCMetadata", Shape::IgcTree, kIgcTreeFields},
    {"shader.interface", Shape::IgcTree},
    {"genx.kernels", Shape::Records, kVectorKernelFields},
    {"genx.kernel.internal", Shape::Records, kVectorInternalFields},
    {"opencl.kernels", Shape::KernelLists, kOpenClFields},
    {"nvvm.annotations", Shape::Properties},
    {"llvm.module.flags", Shape::Flags}});
// clang-format on

} // namespace irscope::metadata
