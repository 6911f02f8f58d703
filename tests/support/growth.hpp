#pragma once

#include <ctime>
#include <functional>
#include <string>
#include <string_view>

namespace cuready::test {

inline std::string repeated(std::string_view part, std::size_t count) {
  std::string text;
  for (; count > 0; --count) {
    text += part;
  }
  return text;
}

/// Whether eight times the size takes under 24 times the CPU time, where quadratic work takes 64.
/// It tries up to three times, since a busy machine can slow any one run.
inline bool grows_linearly(const std::function<void(std::size_t size)>& work, std::size_t size) {
  const auto time_of = [&](std::size_t amount) {
    const std::clock_t start = std::clock();
    work(amount);
    return std::clock() - start;
  };
  work(1);
  for (int attempt = 0; attempt < 3; ++attempt) {
    const std::clock_t small = time_of(size);
    if (time_of(8 * size) < 24 * small) {
      return true;
    }
  }
  return false;
}

}  // namespace cuready::test
