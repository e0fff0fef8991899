// A templated kernel that takes its pointers in a structure, and reduces through shared memory.
#include "../gpu.h"

template <typename T>
struct Scaled {
  const T* in;
  T* out;
  T factor;
  int count;
  __device__ T operator()(int i) const { return i < count ? in[i] * factor : T(0); }
};

template <typename Functor>
__global__ void total(Functor f) {
  __shared__ decltype(f(0)) partial[64];
  partial[TX] = f(TX);
  for (int half = 32; half > 0; half /= 2) {
    sync();
    if (TX < half) partial[TX] += partial[TX + half];
  }
  if (TX == 0) *f.out = partial[0];
}

template __global__ void total(Scaled<double>);
template __global__ void total(Scaled<_Float16>);
template __global__ void total(Scaled<unsigned char>);
