// What IGC lowers late: a division by its library, private memory in scratch space, and accesses by whole sub-groups.
kernel void quotient(global const long* in, global long* out) {
  size_t i = get_global_id(0);
  out[i] = in[i] / in[i + 1];
}

__attribute__((noinline)) uint square(uint x, private uint* sum) {
  *sum += x;
  return x * x;
}

kernel void scratch(global const uint* in, global uint* out) {
  uint i = get_global_id(0), sum = 1;
  uint squares = square(in[i], &sum) + square(i, &sum);
  out[i] = squares + sum;
}

__attribute__((intel_reqd_sub_group_size(16))) kernel void blocks(global const uint* in, global uint* out) {
  uint first = 2 * (get_global_id(0) & ~15);
  uint2 rows = intel_sub_group_block_read2(in + first);
  intel_sub_group_block_write2(out + first, (uint2)(intel_sub_group_shuffle_down(rows.x, rows.y, 3), rows.x));
}
