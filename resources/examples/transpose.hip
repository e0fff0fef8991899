// HIP for an AMD GPU, with no vendor headers: a tiled transpose, for two types
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))

#ifndef TILE
#define TILE 32
#endif

constexpr int kRowsAtOnce = 8;

__device__ inline void barrier() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

template <typename T>
__global__ void transpose(const T* __restrict__ in, T* __restrict__ out, int size, T scale) {
    __shared__ T tile[TILE][TILE + 1];
    const int x = __builtin_amdgcn_workitem_id_x();
    const int y = __builtin_amdgcn_workitem_id_y();
    const int left = __builtin_amdgcn_workgroup_id_x() * TILE;
    const int top = __builtin_amdgcn_workgroup_id_y() * TILE;

    for (int row = 0; row < TILE; row += kRowsAtOnce)
        tile[y + row][x] = in[(top + y + row) * size + left + x];
    barrier();
    for (int row = 0; row < TILE; row += kRowsAtOnce)
        out[(left + y + row) * size + top + x] = tile[x][y + row] * scale + T(1);
}

template __global__ void transpose<float>(const float*, float*, int, float);
template __global__ void transpose<double>(const double*, double*, int, double);
