// The textbook sorts against std::stable_sort. These run on a GPU and on the emulator.
#pragma once

#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <vector>

#include "oddeven/transposition.cuh"
#include "support/device_array.hpp"
#include "support/keys.hpp"

namespace oddeven_test {

struct Tagged {
  unsigned key;
  std::size_t tag;

  __host__ __device__ bool operator<(const Tagged& other) const { return key < other.key; }
  bool operator==(const Tagged& other) const { return key == other.key && tag == other.tag; }
};

/// Reversed keys take every phase, and few-valued ones show whether ties keep their order.
inline void check_transposition(std::size_t n, Distribution distribution) {
  Random random(n);
  std::vector<Tagged> keys;
  for (const unsigned key : make_keys<unsigned>(n, distribution, oddeven::Ascending{}, random)) {
    keys.push_back({key, keys.size()});
  }
  std::vector<Tagged> expected = keys;
  std::stable_sort(expected.begin(), expected.end());

  const DeviceArray<Tagged> on_device(keys);
  ASSERT_EQ(oddeven::transposition_sort(on_device.data(), n), cudaSuccess);
  EXPECT_TRUE(on_device.to_host() == expected) << n << " keys on the device";
  oddeven::transposition_sort_serial(keys.data(), n);
  EXPECT_TRUE(keys == expected) << n << " keys on the host";
}

TEST(Transposition, SmallSizes) {
  for (std::size_t n = 0; n < 12; ++n) {
    check_transposition(n, Distribution::reversed);
    check_transposition(n, Distribution::few);
  }
}

TEST(Transposition, MoreKeysThanABlock) {
  check_transposition(515, Distribution::reversed);
#ifdef __CUDACC__
  for (const std::size_t n : {1024, 1025, 2049, 10000}) {
    check_transposition(n, Distribution::reversed);
    check_transposition(n, Distribution::few);
  }
#endif
}

}  // namespace oddeven_test
