#include "core/worker/intel/WarmUp.h"

#include "core/worker/intel/Ocloc.h"
#include "core/worker/intel/Silence.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/Pass.h>
#include <llvm/PassInfo.h>
#include <llvm/PassRegistry.h>
#include <llvm/Support/SourceMgr.h>

namespace irscope::worker {
namespace {

constexpr const char* kPlain =
    "kernel void k(global float* p) { for (int i = 0; p[i] > 0; ++i) p[i] /= p[i + 1]; }";

/// IGC adds many passes only where a program has something for them to do.
constexpr const char* kVaried = R"(
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
struct Pair { int a; float b[3]; };
constant int table[4] = {3, 1, 4, 1};
global int counter;
__attribute__((noinline)) float pick(float* p, int n) { return n > 0 ? p[n] + pick(p, n - 1) : fmod(p[0], p[1]); }
__attribute__((noinline)) int leaf(local int* p, int n) { return p[n % 7]; }
kernel void k(global float* p, global half* h, global long* l, read_only image2d_t in, write_only image2d_t out,
              sampler_t s, struct Pair pair, int n) {
    local int shared[64];
    float own[32];
    int id = get_global_id(0);
    for (int i = 0; i < n; ++i) own[i & 31] = p[i] + pair.b[i % 3];
    switch (n) { case 1: p[1] = 2; break; case 5: p[7] = 3; break; case 9: p[4] = 8; }
    shared[get_local_id(0)] = table[id & 3] + sub_group_reduce_add(id);
    barrier(CLK_LOCAL_MEM_FENCE);
    h[id] = h[id] / h[id + 1];
    l[id] = l[id] / l[id + 1] + atomic_add(&counter, leaf(shared, id));
    p[id] = pick(id & 1 ? (float*)own : (float*)p, n) + get_image_width(in);
    write_imagef(out, (int2)(id, 0), read_imagef(in, s, (float2)(p[0], p[1])));
    printf("%d", id);
})";

constexpr const char* kDoubles =
    "kernel void k(global double* p, global int* q) { p[0] = sqrt(p[1] / p[2]); q[0] = q[1] / q[2]; }";

/// It spills, and the retry has passes of its own.
constexpr const char* kCrowded = R"(
#define EACH(op) op(0) op(1) op(2) op(3) op(4) op(5) op(6) op(7) op(8) op(9) op(10) op(11)
#define LOAD(n) float16 v##n = p[get_global_id(0) + n];
#define MIX(n) v##n = v##n * p[i] + v##n.s123456789abcdef0;
#define STORE(n) p[get_global_id(0) + n] = v##n;
kernel void k(global float16* p, int n) { EACH(LOAD) for (int i = 0; i < n; ++i) { EACH(MIX) } EACH(STORE) })";

constexpr const char* kVector = R"(
target datalayout = "e-p:64:64-i64:64-n8:16:32:64"
target triple = "spir64-unknown-unknown"
define dllexport spir_kernel void @k() "CMGenxMain" "oclrt"="1" { ret void }
!genx.kernels = !{!0}
!genx.kernel.internal = !{!2}
!0 = !{void ()* @k, !"k", !1, i32 0, i32 0, !1, !1, i32 0}
!1 = !{}
!2 = !{void ()* @k, null, null, !1, null})";

const PassCatcher* catcher = nullptr;

struct Program {
    const char* text;
    const char* device;
    const char* options;
};

constexpr auto kPrograms = std::to_array<Program>({
    {kPlain, "dg2", ""},
    {kVector, "dg2", "-vc-codegen"},
    {kVaried, "dg2", "-cl-std=CL2.0 -g -cl-fast-relaxed-math"},
    {kVaried, "skl", "-cl-std=CL2.0 -cl-opt-disable"},
    {kDoubles, "pvc", "-cl-intel-greater-than-4GB-buffer-required -cl-fp32-correctly-rounded-divide-sqrt"},
    {kDoubles, "skl", "-cl-intel-use-bindless-mode -cl-intel-has-buffer-offset-arg"},
    {kCrowded, "dg2", ""},
});

void compile(const Program& program, const std::string& scratchFolder) {
    protocol::Request request{.scratchFolder = scratchFolder, .language = protocol::Language::OpenClC};
    if (*program.options != '\0')
        request.options = {program.options};
    const bool isVector = program.text == kVector;
    if (isVector)
        request.language = protocol::Language::LlvmIr;
    const Silence silence;
    build(request, program.device, isVector ? emptyVectorKernel() : program.text);
}

} // namespace

std::string emptyVectorKernel() {
    llvm::LLVMContext context;
    llvm::SMDiagnostic error;
    return toBitcode(*llvm::parseAssemblyString(kVector, error, context));
}

void warmUp(const protocol::Request& request, llvm::function_ref<bool()> isEnough) {
    for (const Program& program : kPrograms)
        if (!isEnough())
            compile(program, request.scratchFolder);
}

PassCatcher::PassCatcher(std::function<bool(llvm::Pass*)> takes) : takes_(std::move(takes)) {
    catcher = this;
}

PassCatcher::~PassCatcher() {
    catcher = nullptr;
}

bool PassCatcher::isCaught(llvm::Pass* pass) {
    return catcher != nullptr && catcher->takes_(pass);
}

std::vector<std::string> registeredPassesOfIgc() {
    struct Collector final : llvm::PassRegistrationListener {
        std::vector<std::string> names;

        void passEnumerate(const llvm::PassInfo* pass) override {
            if (isInIgc(pass->getTypeInfo()) && pass->getNormalCtor() != nullptr &&
                !pass->getPassArgument().empty())
                names.push_back(pass->getPassArgument().str());
        }
    } collector;
    collector.enumeratePasses();
    llvm::sort(collector.names);
    collector.names.erase(std::ranges::unique(collector.names).begin(), collector.names.end());
    return collector.names;
}

} // namespace irscope::worker
