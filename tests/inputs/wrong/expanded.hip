// Operations that a back end expands or fuses, in ways that it is allowed to.
#include "../gpu.h"

__global__ void quotient(const unsigned __int128* in, unsigned __int128* out) {
  out[TX] = in[TX] / (in[TX + 1] | 1);
}

__global__ void modulo(const float* in, float* out) {
  out[TX] = __builtin_fmodf(in[TX], in[TX + 1]);
}

__global__ void fused(const __bf16* in, __bf16* out) {
  out[TX] = in[TX] * in[TX + 1] + in[TX];
}
