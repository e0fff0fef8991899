// HIP that spills: each thread keeps more sums than it has registers. With a SIDE of 8 it does not.
#define __global__ __attribute__((global))

#ifndef SIDE
#define SIDE 16
#endif

extern "C" __global__ void outer_products(const float* __restrict__ a, const float* __restrict__ b, float* out,
                                          int depth) {
    const int thread = __builtin_amdgcn_workitem_id_x();
    float sums[SIDE][SIDE] = {};
    for (int k = 0; k < depth; ++k) {
        const int start = (k * 1024 + thread) * SIDE;
#pragma unroll
        for (int row = 0; row < SIDE; ++row)
#pragma unroll
            for (int column = 0; column < SIDE; ++column)
                sums[row][column] += a[start + row] * b[start + column];
    }
#pragma unroll
    for (int row = 0; row < SIDE; ++row)
#pragma unroll
        for (int column = 0; column < SIDE; ++column)
            out[(thread * SIDE + row) * SIDE + column] = sums[row][column];
}
