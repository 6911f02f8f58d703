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
    EXPECT_EQ(cudaMalloc(&allocation_, bytes_ + 2 * guard_bytes), cudaSuccess);
    EXPECT_EQ(cudaMemsetAsync(allocation_, garbage, bytes_ + 2 * guard_bytes, nullptr),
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
    const std::vector<char> intact(guard_bytes, garbage);
    EXPECT_TRUE(read<char>(0, guard_bytes) == intact) << "written before its start";
    EXPECT_TRUE(read<char>(guard_bytes + bytes_, guard_bytes) == intact) << "written past its end";
    EXPECT_EQ(cudaFree(allocation_), cudaSuccess);
  }

  T* data() const { return static_cast<T*>(at(guard_bytes)); }
  std::vector<T> to_host() const { return read<T>(guard_bytes, bytes_); }

 private:
  /// Also leaves the array aligned to its type and no further.
  static constexpr std::size_t guard_bytes = 1024 + alignof(T);
  enum : char { garbage = 0x5a };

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
