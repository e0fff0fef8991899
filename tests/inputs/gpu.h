#pragma once
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#ifdef __HIP__
#define __launch_bounds__(n) __attribute__((amdgpu_flat_work_group_size(1, n)))
#define TX __builtin_amdgcn_workitem_id_x()
#define TY __builtin_amdgcn_workitem_id_y()
#define BX __builtin_amdgcn_workgroup_id_x()
#define BY __builtin_amdgcn_workgroup_id_y()
__device__ inline void sync() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
#else
#define __launch_bounds__(n) __attribute__((launch_bounds(n)))
#define TX __nvvm_read_ptx_sreg_tid_x()
#define TY __nvvm_read_ptx_sreg_tid_y()
#define BX __nvvm_read_ptx_sreg_ctaid_x()
#define BY __nvvm_read_ptx_sreg_ctaid_y()
__device__ inline void sync() {
    __syncthreads();
}
#endif
namespace blas {
namespace detail {
template <typename T, int M, int N>
struct Fragment {
    T v[M][N];
    __device__ T& at(int i, int j) { return v[i][j]; }
};
template <int BM_, int BN_, int BK_, int TM_, int TN_>
struct TileShape {
    static constexpr int BM = BM_, BN = BN_, BK = BK_, TM = TM_, TN = TN_;
};
template <typename T>
struct LinearCombination {
    T alpha, beta;
    __device__ T operator()(T a, T c) const { return alpha * a + beta * c; }
};
} // namespace detail
} // namespace blas
