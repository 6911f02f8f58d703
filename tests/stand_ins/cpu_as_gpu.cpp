// The proof's GPU side, done on the CPU, with the fault that STAND_IN_FAULT names. Linked with the
// proof's real main.cpp, it shows what that file's checks catch.

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "common/failure.hpp"
#include "proof/gpu.hpp"

namespace proof {
namespace {

bool has_fault(const std::string& name) {
  const char* fault = std::getenv("STAND_IN_FAULT");
  return fault != nullptr && fault == name;
}

Sorted sort_each_row(Keys keys, std::size_t length) {
  for (auto row = keys.begin(); row != keys.end(); row += length) {
    std::sort(row, row + length);
  }
  return {1000, keys};
}

}  // namespace

Gpu open_gpu(int index) {
  if (index == 1 && has_fault("second-gpu-has-no-image")) {
    throw payload::Failure("no kernel image is available for execution on the device", 209);
  }
  constexpr std::size_t mebibyte = std::size_t{1} << 20U;
  return {(has_fault("memory-full") ? 20 : 64) * mebibyte, 1024 * mebibyte};
}

Greeting say_hello(std::uint32_t challenge) {
  Greeting greeting{"Hello from a stand-in", 0};
  for (std::uint32_t thread = 0; thread < hello_threads && !has_fault("kernel-never-ran");
       ++thread) {
    greeting.response += challenge * (thread + 1);
  }
  return greeting;
}

RoundTrip copy_round_trip(const Keys& keys) {
  if (has_fault("crash")) {
    std::raise(SIGKILL);
  }
  RoundTrip trip{1000, 1000, 1000, keys};
  trip.returned.back() ^= has_fault("flipped-bit") ? 1 : 0;
  return trip;
}

Sorted sort_array(const Keys& keys) {
  Sorted sorted = sort_each_row(keys, keys.size());
  const auto distinct = std::adjacent_find(sorted.keys.begin(), sorted.keys.end(), std::less<>());
  if (has_fault("loses-key")) {
    distinct[1] = distinct[0];  // Still in order.
  } else if (has_fault("misplaces-key")) {
    std::swap(distinct[0], distinct[1]);  // Still the same keys.
  }
  return sorted;
}

Sorted sort_rows(const Keys& keys, std::size_t length) {
  return sort_each_row(keys, has_fault("mixes-rows") ? 2 * length : length);
}

}  // namespace proof
