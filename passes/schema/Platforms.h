// The Intel GPUs that igc_opt's `--platform<name>` options choose from, and what each can do.
#pragma once

#include <array>
#include <string_view>

namespace irscope::schema {

struct Platform {
    std::string_view option;
    std::string_view device; ///< ocloc's name for it
    bool doubles = false;
    bool fullInt64 = false;
    bool byteArithmetic = false;
    bool dpas = false;     ///< the matrix multiply instruction
    bool wideDpas = false; ///< its 16-lane form
    bool xe3p = false;     ///< which computes in bfloat
};

/// The first is the default.
inline constexpr auto kPlatforms = std::to_array<Platform>({
    {.option = "platformtgllp", .device = "tgllp", .byteArithmetic = true},
    {.option = "platformadls", .device = "adl-s", .byteArithmetic = true},
    {.option = "platformadlp", .device = "adl-p", .byteArithmetic = true},
    {.option = "platformadln", .device = "adl-n", .byteArithmetic = true},
    {.option = "platformdg1", .device = "dg1", .byteArithmetic = true},
    {.option = "platformxehpsdv",
     .device = "xe-hp-sdv",
     .doubles = true,
     .fullInt64 = true,
     .byteArithmetic = true,
     .dpas = true},
    {.option = "platformdg2", .device = "dg2", .byteArithmetic = true, .dpas = true},
    {.option = "platformmtl", .device = "mtl", .doubles = true, .byteArithmetic = true},
    {.option = "platformarl", .device = "arl-h", .doubles = true, .byteArithmetic = true, .dpas = true},
    {.option = "platformpvc",
     .device = "pvc",
     .doubles = true,
     .fullInt64 = true,
     .dpas = true,
     .wideDpas = true},
    {.option = "platformbmg", .device = "bmg", .doubles = true, .dpas = true, .wideDpas = true},
    {.option = "platformlnl", .device = "lnl-m", .doubles = true, .dpas = true, .wideDpas = true},
    {.option = "platformPtl", .device = "ptl-h", .doubles = true, .dpas = true, .wideDpas = true},
    {.option = "platformNvl_Xe3g", .device = "nvl-s", .doubles = true, .dpas = true, .wideDpas = true},
    {.option = "platformNvl",
     .device = "nvl-p",
     .doubles = true,
     .dpas = true,
     .wideDpas = true,
     .xe3p = true},
    {.option = "platformCri", .device = "cri", .doubles = true, .dpas = true, .wideDpas = true, .xe3p = true},
});

/// The vector compiler's `-mcpu` values.
struct VectorProcessor {
    std::string_view name;
    std::string_view device;
};

inline constexpr auto kVectorProcessors = std::to_array<VectorProcessor>({
    {"Gen9", "skl"},
    {"Gen11", "icllp"},
    {"XeLP", "tgllp"},
    {"XeHP", "xe-hp-sdv"},
    {"XeHPG", "dg2"},
    {"XeLPG", "mtl"},
    {"XeHPC", "pvc"},
    {"Xe2", "bmg"},
});

} // namespace irscope::schema
