// Each kernel has a mistake of its own, on the line that names it.
kernel void bounds(global const int* in, global int* out) {
  int window[4], sum = 0;
  for (int i = 0; i < 4; i++) window[i] = in[get_global_id(0) + i];
  for (int i = 0; i <= 4; i++) sum += window[i]; // out of bounds
  out[get_global_id(0)] = sum;
}

kernel void unset(global const int* in, global int* out) {
  int sign;
  if (in[get_global_id(0)] > 0) sign = 1;
  out[get_global_id(0)] = sign; // uninitialised
}

kernel void mirror(global const int* in, global int* out) {
  local int row[64];
  row[get_local_id(0)] = in[get_global_id(0)]; out[get_global_id(0)] = row[63 - get_local_id(0)]; // data race
}

kernel void parted(global int* out) {
  if (get_local_id(0) < 16) barrier(CLK_LOCAL_MEM_FENCE); // barrier that
  out[get_global_id(0)] = 1;
}

kernel void idle(global int* out) {}

kernel void endless(global volatile int* out) {
  for (;;) out[get_global_id(0)] = 1;
}
