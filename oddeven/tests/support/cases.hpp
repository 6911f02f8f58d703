// The combinations of types under test. tests/CMakeLists.txt builds the tests for each by name.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "oddeven/types.hpp"
#include "support/trial.hpp"

namespace oddeven_test {

template <int Words>
struct Blob {
  std::uint32_t words[Words];
};

/// Has many ties between keys that differ, and state that must reach the device.
struct ByResidue {
  std::uint32_t modulus = 37;

  __host__ __device__ bool operator()(std::uint32_t a, std::uint32_t b) const {
    return a % modulus < b % modulus;
  }
};

struct ByLastWord {
  template <int Words>
  __host__ __device__ bool operator()(const Blob<Words>& a, const Blob<Words>& b) const {
    return a.words[Words - 1] >> 20U > b.words[Words - 1] >> 20U;
  }
};

using oddeven::Ascending;
using oddeven::Descending;

using Int32 = Case<std::int32_t, void, Ascending>;
using Uint32Descending = Case<std::uint32_t, void, Descending>;
using Int64 = Case<std::int64_t, void, Ascending>;
using Uint64 = Case<std::uint64_t, void, Ascending>;
using Float = Case<float, void, Ascending>;
using DoubleDescending = Case<double, void, Descending>;
using Int32Pairs = Case<std::int32_t, std::int32_t, Ascending>;
using Uint32WidePairs = Case<std::uint32_t, std::uint64_t, Ascending>;
using FloatPairsDescending = Case<float, std::uint32_t, Descending>;
using Int64PairsDescending = Case<std::int64_t, std::int64_t, Descending>;
using DoublePairs = Case<double, std::uint16_t, Ascending>;
using Int8BlobPairs = Case<std::int8_t, Blob<25>, Ascending>;
using Int16Descending = Case<std::int16_t, void, Descending>;
using Uint8PairsDescending = Case<std::uint8_t, std::uint8_t, Descending>;
using Half = Case<__half, void, Ascending>;
using HalfPairsDescending = Case<__half, std::int32_t, Descending>;
using Bfloat16Descending = Case<Bfloat16, void, Descending>;
using Bfloat16Pairs = Case<Bfloat16, std::int64_t, Ascending>;
using Int8Indexed = IndexedCase<std::int8_t, false>;
using Bfloat16Indexed = IndexedCase<Bfloat16, false>;
using FloatIndexedDescending = IndexedCase<float, true>;
using DoubleIndexed = IndexedCase<double, false>;
using Comparator = Case<std::uint32_t, void, ByResidue>;
using StructPairs = Case<Blob<5>, std::uint32_t, ByLastWord>;

}  // namespace oddeven_test
