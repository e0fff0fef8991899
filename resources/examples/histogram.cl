// OpenCL C for Intel: local memory, barriers and atomics

#define BINS 64

static uint bin_of(float value, float low, float high) {
    return min((uint)(BINS * (value - low) / (high - low)), (uint)(BINS - 1));
}

// Each work-group counts in local memory, and adds its counts to the total once.
kernel void histogram(global const float* values, uint count, float low, float high, global uint* total) {
    local uint counts[BINS];
    for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint index = get_global_id(0); index < count; index += get_global_size(0))
        atomic_inc(&counts[bin_of(values[index], low, high)]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0))
        atomic_add(&total[bin], counts[bin]);
}
