// Two instances of one kernel template, a helper that gets inlined, and a loop that cannot be unrolled as asked.
#define GLOBAL __attribute__((global))
#define DEVICE __attribute__((device))

template <typename T>
DEVICE T weighted(T value, T weight) {
  return value * weight + T(1);
}

template <typename T, int Width>
GLOBAL void scale_rows(const T* in, T* out, T weight) {
  const int row = __builtin_amdgcn_workitem_id_x();
  T sum = 0;
  for (int column = 0; column < Width; ++column)
    sum += weighted(in[row * Width + column], weight);
  out[row] = sum;
}

template GLOBAL void scale_rows<float, 4>(const float*, float*, float);
template GLOBAL void scale_rows<double, 4>(const double*, double*, double);

extern "C" GLOBAL void ragged(const float* in, float* out, const int* lengths) {
  const int row = __builtin_amdgcn_workitem_id_x();
  float sum = 0;
#pragma clang loop unroll(full)
  for (int column = 0; column < lengths[row]; ++column)
    sum += in[column];
  out[row] = sum;
}
