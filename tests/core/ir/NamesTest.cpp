#include "core/analysis/Functions.h"
#include "core/ir/names/Generated.h"
#include "core/ir/names/Lookup.h"
#include "core/trace/StepNames.h"
#include "tests/support/Fixtures.h"

#include <QSet>

namespace irscope::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kFloatGemm =
    "_ZN4blas7kernels10tiled_gemmIfNS_6detail9TileShapeILi64ELi64ELi4ELi4ELi4EEENS2_"
    "17LinearCombinationIfEEEEvPKT_S9_PS7_iiiT1_";
constexpr const char* kDoubleGemm =
    "_ZN4blas7kernels10tiled_gemmIdNS_6detail9TileShapeILi128ELi128ELi2ELi8ELi8EEENS2_"
    "17LinearCombinationIdEEEEvPKT_S9_PS7_iiiT1_";
constexpr const char* kWideFloatGemm =
    "_ZN4blas7kernels10tiled_gemmIfNS_6detail9TileShapeILi64ELi128ELi4ELi4ELi4EEENS2_"
    "17LinearCombinationIfEEEEvPKT_S9_PS7_iiiT1_";

QStringList shortened(const QStringList& symbols) {
    const ShortNames names(symbols);
    QStringList result;
    for (const QString& symbol : symbols)
        result << names(symbol);
    return result;
}

TEST(ShortNames, ShowWhatTellsFunctionsApartAndNoMore) {
    EXPECT_THAT(shortened({kFloatGemm}), ElementsAre("tiled_gemm<…>"));
    EXPECT_THAT(shortened({kFloatGemm, kDoubleGemm}),
                ElementsAre("tiled_gemm<float, …>", "tiled_gemm<double, …>"));
    EXPECT_THAT(shortened({kFloatGemm, kWideFloatGemm, kDoubleGemm}),
                ElementsAre("tiled_gemm<float, TileShape<64, 64, 4, 4, 4>, …>",
                            "tiled_gemm<float, TileShape<64, 128, 4, 4, 4>, …>", "tiled_gemm<double, …>"));
    EXPECT_THAT(shortened({"_Z4sqrtf", "_Z4sqrtDv4_f", "_Z13get_global_idj", "blur"}),
                ElementsAre("sqrt(float)", "sqrt(float4)", "get_global_id", "blur"));
    EXPECT_THAT(shortened({"_ZN1a1x3runEv", "_ZN1b1x3runEv", "_ZN1a1y3runEv", "run"}),
                ElementsAre("a::x::run", "b::x::run", "y::run", "run"));
    EXPECT_THAT(shortened({"_Z1fIN1a1TEEvv", "_Z1fIN1b1TEEvv"}), ElementsAre("f<a::T>", "f<b::T>"));
}

TEST(ShortNames, CopeWithOperatorsLambdasClonesAndTwins) {
    EXPECT_THAT(shortened({"_ZNK3VecIfEclEi", "_ZN3VecIfE2atEi", "_ZNK3VecIfE2atEi", "_Zlt1AS_", "_Z1ff.1",
                           "_Z1ff", "__clang_ocl_kern_imp_blur", "_ZZ4mainENKUliE_clEi", "_Znot a name"}),
                ElementsAre("Vec<float>::operator()", "Vec<float>::at", "Vec<float>::at(int) const",
                            "operator<", "f.1", "f", "blur (body)", "{lambda(int)#1}::operator()",
                            "_Znot a name"));
}

TEST(ShortNames, NeverReadAlike) {
    const QStringList symbols{"_ZN1AC1Ev",   "_ZN1AC2Ev",
                              "_Z1fv",       "_ZL1fv",
                              "f",           "_ZN12_GLOBAL__N_11fEv",
                              "_Z1fIiEvv",   "_Z1fIiEiv",
                              "blur (body)", "__clang_ocl_kern_imp_blur"};
    const QStringList names = shortened(symbols);
    EXPECT_EQ(QSet<QString>(names.begin(), names.end()).size(), symbols.size());
}

TEST(Lookup, TakesAnyUnambiguousPartOfEitherName) {
    const QStringList symbols{kFloatGemm,  kDoubleGemm, "blur",
                              "blur_rows", "edges",     "__clang_ocl_kern_imp_edges"};
    const auto find = [&](const QString& typed) {
        return findSymbol(typed, symbols, ShortNames(symbols), "there is no function");
    };
    for (const char* typed : {"gemm<double", "tiled_gemm<double, …>", "tiled_gemm<double,...>", "gemmId",
                              "TileShape<128,128", "DOUBLE"})
        EXPECT_EQ(must(find(typed)), kDoubleGemm) << typed;
    EXPECT_EQ(must(find("@blur")), "blur");
    EXPECT_EQ(must(find("edg")), "edges");
    EXPECT_EQ(must(find("imp_edg")), "__clang_ocl_kern_imp_edges");
    EXPECT_THAT(errorOf(find("tiled_gemm")), AllOf(HasSubstr("<float, …>"), HasSubstr("<double, …>")));
    EXPECT_THAT(errorOf(find("blurr")), AllOf(HasSubstr("no function 'blurr'"), HasSubstr("'blur'")));
}

TEST(Generated, KnowsLibrariesByTheirNames) {
    for (const char* symbol : {"__ocml_sin_f32", "_Z11__clc_clampfff", "_Z13get_global_idj",
                               "_ZSt3maxIiET_S0_", "_Z14convert_float4Dv4_i", "_ZNSt3__14swapEv"})
        EXPECT_TRUE(isLibraryName(symbol)) << symbol;
    for (const char* symbol :
         {"clamp", "_Z6weightf", "_ZN4blas3dotEv", "__clang_ocl_kern_imp_blur", kFloatGemm})
        EXPECT_FALSE(isLibraryName(symbol)) << symbol;
}

using FunctionsOfARun = WithFiles;

TEST_F(FunctionsOfARun, ComeKernelsFirstAndKnowTheKernelsThatInlinedThem) {
    REQUIRE_ENGINES(22);
    const Trace trace = record(write("k.cl", "static float twice(float x) { return 2 * x; }\n"
                                             "kernel void first(global float* p) { p[0] = sin(p[1]); }\n"
                                             "kernel void second(global float* p) {\n"
                                             "  p[get_global_id(0)] = twice(p[0]);\n}\n"),
                               {.target = "amdgpu:gfx1100", .codegen = false});
    const Functions functions(trace);
    QStringList listed = functions.all();
    listed.removeIf([&](const QString& symbol) { return functions.isFolded(symbol); });
    EXPECT_THAT(listed, ElementsAre("first", "second", "twice"));
    EXPECT_GT(functions.all().size(), 5);
    EXPECT_THAT(functions.kernelsHolding("twice"), ElementsAre("second"));
    EXPECT_THAT(functions.kernelsHolding("__clang_ocl_kern_imp_first"), ElementsAre("first"));
    EXPECT_EQ(must(findFunction(trace.timeline(), "sec")), "second");
}

} // namespace
} // namespace irscope::test
