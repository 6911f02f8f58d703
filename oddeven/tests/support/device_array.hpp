// Device memory for tests, between two guard zones that show a stray write.
#pragma once

#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <vector>

namespace oddeven_test {

template <class T>
class DeviceArray {
 public:
  /// Holds `count` elements of garbage.
  explicit DeviceArray(std::size_t count) : bytes_(count * sizeof(T)) {
    EXPECT_EQ(cudaMalloc(&allocation_, bytes_ + 2 * kGuardBytes), cudaSuccess);
    EXPECT_EQ(cudaMemsetAsync(allocation_, kGarbage, bytes_ + 2 * kGuardBytes, nullptr),
              cudaSuccess);
  }

  explicit DeviceArray(const std::vector<T>& contents) : DeviceArray(contents.size()) {
    EXPECT_EQ(cudaMemcpy(data(), contents.data(), bytes_, cudaMemcpyDefault), cudaSuccess);
  }

  DeviceArray(const DeviceArray&) = delete;
  DeviceArray(DeviceArray&&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  DeviceArray& operator=(DeviceArray&&) = delete;

  ~DeviceArray() {
    const std::vector<char> intact(kGuardBytes, kGarbage);
    EXPECT_TRUE(read<char>(0, kGuardBytes) == intact) << "written before its start";
    EXPECT_TRUE(read<char>(kGuardBytes + bytes_, kGuardBytes) == intact) << "written past its end";
    EXPECT_EQ(cudaFree(allocation_), cudaSuccess);
  }

  T* data() const { return static_cast<T*>(at(kGuardBytes)); }
  std::vector<T> to_host() const { return read<T>(kGuardBytes, bytes_); }

 private:
  /// Also leaves the array aligned to its type and no further.
  static constexpr std::size_t kGuardBytes = 1024 + alignof(T);
  enum : char { kGarbage = 0x5a };

  void* at(std::size_t offset) const { return static_cast<char*>(allocation_) + offset; }

  template <class Element>
  std::vector<Element> read(std::size_t offset, std::size_t bytes) const {
    std::vector<Element> result(bytes / sizeof(Element));
    EXPECT_EQ(cudaMemcpy(result.data(), at(offset), bytes, cudaMemcpyDefault), cudaSuccess);
    return result;
  }

  std::size_t bytes_;
  void* allocation_ = nullptr;
};

}  // namespace oddeven_test
