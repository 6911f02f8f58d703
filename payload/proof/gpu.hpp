// What the proof asks of a GPU. Nothing here judges a result: main.cpp does, on the host.
// Each function throws a payload::Failure if a CUDA call fails.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace proof {

using Keys = std::vector<std::int32_t>;

struct Gpu {
  std::size_t free_bytes;
  std::size_t total_bytes;
};

/// Makes it the current device.
Gpu open_gpu(int index);

struct Greeting {
  /// Written by the kernel, which names the architecture that it was compiled for.
  std::string text;
  /// The sum over the kernel's threads t of challenge * (t + 1), modulo 2^32.
  std::uint32_t response;
};

constexpr unsigned hello_threads = 256;

Greeting say_hello(std::uint32_t challenge);

struct RoundTrip {
  long long to_device_ns;
  long long on_device_ns;
  long long to_host_ns;
  Keys returned;
};

/// Copies `keys` to the device, across it and back.
RoundTrip copy_round_trip(const Keys& keys);

struct Sorted {
  long long nanoseconds;
  Keys keys;
};

Sorted sort_array(const Keys& keys);
Sorted sort_rows(const Keys& keys, std::size_t length);

}  // namespace proof
