// Calls OpenCL's built-ins on the values of one buffer. Each work-item writes 32 results.
kernel void integers(global const int* in, global int* out) {
  int a = in[get_global_id(0)], b = in[get_global_id(0) + 64], c = in[get_global_id(0) + 128];
  global int* to = out + 32 * get_global_id(0);
  int4 v = (int4)(a, b, c, a ^ c);
  vstore4((int4)(abs(a), abs_diff(a, b), add_sat(a, b), sub_sat((uint)a, (uint)b)), 0, to);
  vstore4((int4)(hadd(a, b), rhadd((uint)a, (uint)b), clamp(a, -100, 1000), clz(a)), 1, to);
  vstore4((int4)(mul_hi(a, b), mul_hi((uint)a, (uint)b), mad_hi(a, b, c), rotate(a, b)), 2, to);
  vstore4((int4)(popcount(a), mul24(a >> 20, b >> 20), bitselect(a, b, c), upsample((short)a, (ushort)b)), 3, to);
  vstore4(select(v, v.wzyx, v.yxwz), 4, to);
  vstore4(convert_int4(convert_uchar4_sat(v)) + convert_int4(convert_short4_sat(as_uint4(v))), 5, to);
  vstore4((int4)(any(v), all(v), min((uint)a, (uint)b), max(a, b)), 6, to);
  vstore4((int4)(as_int(convert_float_rtz(a)), as_int(convert_float_rtp((uint)b)), vload2(1, in).y, get_local_id(0)), 7, to);
}

kernel void floats(global const float* in, global float* out) {
  float x = in[get_global_id(0)], y = in[get_global_id(0) + 64], z = in[get_global_id(0) + 128], whole;
  global float* to = out + 32 * get_global_id(0);
  float4 v = (float4)(x, y, z, 1);
  vstore4((float4)(sin(x), cos(y), atan2(x, y), exp(z)), 0, to);
  vstore4((float4)(log(fabs(x)), pow(fabs(x), y), cbrt(z), hypot(x, y)), 1, to);
  vstore4((float4)(fmod(x, y), fract(z, &whole), whole, pown(x, 3)), 2, to);
  vstore4((float4)(mix(x, y, 0.25f), step(x, y), smoothstep(-1.0f, 1.0f, z), sign(x)), 3, to);
  vstore4((float4)(dot(v, v), length(v), distance(v, v.wzyx), rsqrt(fabs(y))), 4, to);
  vstore4(normalize(v), 5, to);
  vstore4(convert_float4(convert_int4_rte(v * 8) + isless(v, v.wzyx)), 6, to);
  vstore4((float4)(round(4 * x), fmin(x, y), copysign(x, z), clamp(z, -0.5f, 0.5f)), 7, to);
}
