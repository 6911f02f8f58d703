// The 16-bit floating-point keys, and the numbers that keys stand for.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstdint>
#include <cstring>

// NOLINTBEGIN: these names are CUDA's.
#ifdef __CUDACC__
#include <cuda_fp16.h>
#else
struct __half {
  std::uint16_t bits;
};
#endif

#if CUDART_VERSION >= 11000
#include <cuda_bf16.h>
#else
struct __nv_bfloat16 {
  std::uint16_t bits;
};
#endif
// NOLINTEND

namespace oddeven_test {

using Bfloat16 = __nv_bfloat16;

template <class Key>
double decode_half(Key key, unsigned fraction_bits) {
  std::uint16_t bits = 0;
  std::memcpy(&bits, &key, sizeof(bits));
  const int one = 1 << fraction_bits;
  const int fraction = bits % one;
  const int exponent = bits % 0x8000 / one;
  const int last_exponent = 0x7fff / one;
  const int scale = (exponent == 0 ? 1 : exponent) - last_exponent / 2;
  const double finite = std::ldexp((exponent == 0 ? 0.0 : 1.0) + 1.0 * fraction / one, scale);
  const double special = fraction == 0 ? HUGE_VAL : std::nan("");
  return std::copysign(exponent == last_exponent ? special : finite, bits < 0x8000 ? 1 : -1);
}

template <class Key>
Key number_of(Key key) {
  return key;
}
inline double number_of(__half key) {
  return decode_half(key, 10);
}
inline double number_of(Bfloat16 key) {
  return decode_half(key, 7);
}

}  // namespace oddeven_test
