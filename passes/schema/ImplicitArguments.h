// The ids of IGC's implicit kernel arguments. An id is a position in a list that changes between releases.
#pragma once

#include <array>
#include <string_view>

namespace irscope::schema {

struct IdTable {
    char name;
    const char* releases;
    std::array<int, 3> since;
};

inline constexpr std::array kIdTables{
    IdTable{'A', "1.0.12504", {0, 0, 0}},     IdTable{'B', "1.0.17224 to 2.10", {1, 0, 17224}},
    IdTable{'C', "2.11 to 2.25", {2, 11, 0}}, IdTable{'D', "2.26 to 2.28", {2, 26, 0}},
    IdTable{'E', "2.29 to 2.30", {2, 29, 0}}, IdTable{'F', "2.31 and later", {2, 31, 0}},
};

struct ImplicitArgument {
    std::string_view name;
    char firstTable = 'A';
    char lastTable = 'F';
};

// clang-format off
inline constexpr auto kImplicitArguments = std::to_array<ImplicitArgument>({
    {"R0"}, {"PAYLOAD_HEADER"}, {"GLOBAL_OFFSET", 'C'},
    {"WORK_DIM"}, {"NUM_GROUPS"}, {"GLOBAL_SIZE"}, {"LOCAL_SIZE"}, {"ENQUEUED_LOCAL_WORK_SIZE"},
    {"LOCAL_ID_X"}, {"LOCAL_ID_Y"}, {"LOCAL_ID_Z"},
    {"CONSTANT_BASE"}, {"GLOBAL_BASE"}, {"PRIVATE_BASE"}, {"PRINTF_BUFFER"}, {"BUFFER_OFFSET"},
    {"CONSTANT_REG_FP32"}, {"CONSTANT_REG_QWORD"}, {"CONSTANT_REG_DWORD"}, {"CONSTANT_REG_WORD"}, {"CONSTANT_REG_BYTE"},
    {"IMAGE_HEIGHT"}, {"IMAGE_WIDTH"}, {"IMAGE_DEPTH"}, {"IMAGE_NUM_MIP_LEVELS"},
    {"IMAGE_CHANNEL_DATA_TYPE"}, {"IMAGE_CHANNEL_ORDER"}, {"IMAGE_SRGB_CHANNEL_ORDER", 'A', 'E'},
    {"IMAGE_ARRAY_SIZE"}, {"IMAGE_NUM_SAMPLES"},
    {"SAMPLER_ADDRESS"}, {"SAMPLER_NORMALIZED"}, {"SAMPLER_SNAP_WA"}, {"INLINE_SAMPLER", 'B'},
    {"FLAT_IMAGE_BASEOFFSET", 'A', 'D'}, {"FLAT_IMAGE_HEIGHT", 'A', 'D'},
    {"FLAT_IMAGE_WIDTH", 'A', 'D'}, {"FLAT_IMAGE_PITCH", 'A', 'D'},
    {"VME_MB_BLOCK_TYPE"}, {"VME_SUBPIXEL_MODE"}, {"VME_SAD_ADJUST_MODE"}, {"VME_SEARCH_PATH_TYPE"},
    {"DEVICE_ENQUEUE_DEFAULT_DEVICE_QUEUE"}, {"DEVICE_ENQUEUE_EVENT_POOL"}, {"DEVICE_ENQUEUE_MAX_WORKGROUP_SIZE"},
    {"DEVICE_ENQUEUE_PARENT_EVENT"}, {"DEVICE_ENQUEUE_PREFERED_WORKGROUP_MULTIPLE"},
    {"GET_OBJECT_ID"}, {"GET_BLOCK_SIMD_SIZE"},
    {"LOCAL_MEMORY_STATELESS_WINDOW_START_ADDRESS"}, {"LOCAL_MEMORY_STATELESS_WINDOW_SIZE"},
    {"PRIVATE_MEMORY_STATELESS_SIZE"}, {"STAGE_IN_GRID_ORIGIN"}, {"STAGE_IN_GRID_SIZE"}, {"SYNC_BUFFER"},
    {"RT_GLOBAL_BUFFER_POINTER"}, {"RT_LOCAL_BUFFER_POINTER"}, {"RT_INLINED_DATA"}, {"RT_STACK_ID"},
    {"BINDLESS_OFFSET"}, {"IMPLICIT_ARG_BUFFER_PTR"}, {"ASSERT_BUFFER_POINTER", 'B'},
    {"INDIRECT_DATA_POINTER", 'D'}, {"SCRATCH_POINTER", 'D'}, {"REGION_GROUP_SIZE", 'D'},
    {"REGION_GROUP_WG_COUNT", 'D'}, {"REGION_GROUP_BARRIER_BUFFER", 'D'}, {"BUFFER_SIZE", 'B'},
});
// clang-format on

/// Empty for an id that the table lacks.
constexpr std::string_view implicitArgumentName(char table, long long id) {
    for (const ImplicitArgument& argument : kImplicitArguments)
        if (argument.firstTable <= table && table <= argument.lastTable && id-- == 0)
            return argument.name;
    return {};
}

/// -1 for an argument that the table lacks.
constexpr int implicitArgumentId(char table, std::string_view name) {
    for (int id = 0; !implicitArgumentName(table, id).empty(); ++id)
        if (implicitArgumentName(table, id) == name)
            return id;
    return -1;
}

} // namespace irscope::schema
