// CUDA for an NVIDIA GPU, with no vendor headers: a dot product, summed up in shared memory
extern "C" __attribute__((global)) void dot(const float* a, const float* b, float* sums, int count) {
    constexpr int kThreads = 256;
    __attribute__((shared)) float partial[kThreads];
    const int thread = __nvvm_read_ptx_sreg_tid_x();
    const int block = __nvvm_read_ptx_sreg_ctaid_x();
    const int stride = __nvvm_read_ptx_sreg_nctaid_x() * kThreads;

    float sum = 0;
    for (int index = block * kThreads + thread; index < count; index += stride)
        sum += a[index] * b[index];
    partial[thread] = sum;

    for (int half = kThreads / 2; half > 0; half /= 2) {
        __syncthreads();
        if (thread < half)
            partial[thread] += partial[thread + half];
    }
    if (thread == 0)
        sums[block] = partial[0];
}
