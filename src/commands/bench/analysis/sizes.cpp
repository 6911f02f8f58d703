#include "commands/bench/analysis/sizes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// As a double, which is exact well beyond the largest size.
std::optional<double> size_value(std::string_view text) {
  static const Regex decimal(R"((\d{1,15})(?:\.(\d{1,15}))?(?:[eE]\+?(\d{1,2}))?)");
  static const Regex power(R"((\d{1,9})\^(\d{1,2}))");
  const auto digits = [](std::string_view part) {
    return static_cast<double>(parse_integer<std::uint64_t>(part).value_or(0));
  };
  if (const auto match = power.match(text)) {
    return std::pow(digits((*match)[1]), digits((*match)[2]));
  }
  const auto match = decimal.match(text);
  if (!match) {
    return std::nullopt;
  }
  const double scale = std::pow(10.0, digits((*match)[3]));
  const double fraction_scale = std::pow(10.0, static_cast<double>((*match)[2].size()));
  return digits((*match)[1]) * scale + digits((*match)[2]) * scale / fraction_scale;
}

}  // namespace

Result<std::vector<std::uint64_t>> parse_bench_sizes(std::string_view list) {
  std::vector<std::uint64_t> sizes;
  for (const std::string_view item : split(list, ',')) {
    const std::string_view text = trim(item);
    // "1,000" is one number to the user, and would be two here.
    const auto value =
        text.starts_with('0') && !text.starts_with("0.") ? std::nullopt : size_value(text);
    if (!value || *value < 1 || *value != std::floor(*value)) {
      return failure(ErrorKind::usage,
                     fmt::format("'{}' is not a number of keys such as 5000, 1e6 or 2^20", text));
    }
    if (*value > largest_bench_size) {
      return failure(ErrorKind::usage, fmt::format("{} is above the largest size, {}", text,
                                                   with_commas(largest_bench_size)));
    }
    sizes.push_back(static_cast<std::uint64_t>(*value));
  }
  return sizes;
}

Result<std::vector<Suite>> parse_suites(std::string_view name) {
  if (name == "all") {
    return std::vector(all_suites.begin(), all_suites.end());
  }
  for (const Suite suite : all_suites) {
    if (name == name_of(suite)) {
      return std::vector{suite};
    }
  }
  return failure(ErrorKind::usage, fmt::format("'{}' is not curves, rows, segments or all", name));
}

std::vector<std::uint64_t> sizes_for(Suite suite, std::vector<std::uint64_t> asked) {
  if (!asked.empty()) {
    std::ranges::sort(asked);
    asked.erase(std::unique(asked.begin(), asked.end()), asked.end());
    return asked;
  }
  if (suite == Suite::curves) {
    return {1'000, 3'000, 10'000, 30'000, 100'000, 300'000, 1'000'000};
  }
  if (suite == Suite::rows) {
    return {8, 32, 128, 1'024, 4'096, 16'384};
  }
  return {32, 256, 2'048, 16'384};
}

std::uint64_t batch_keys_for(const std::optional<BenchGpu>& gpu) {
  // With its output, the larger batch is more than twice the cache of an H100.
  constexpr std::uint64_t most_keys = std::uint64_t{1} << 24U;
  constexpr std::uint64_t keys_for_cpu_alone = std::uint64_t{1} << 20U;
  // A key needs 16 bytes or so, and on a Jetson the CPU's copies come from the same memory.
  constexpr std::uint64_t bytes_a_key = 64;
  // Twice what each of an H100's gets, and with its output eight times the cache of a Jetson Nano.
  constexpr std::uint64_t keys_a_multiprocessor = std::uint64_t{1} << 18U;
  if (!gpu) {
    return keys_for_cpu_alone;
  }
  std::uint64_t keys = gpu->free_bytes / bytes_a_key;
  if (gpu->has_watchdog) {
    keys = std::min(keys, gpu->multiprocessors * keys_a_multiprocessor);
  }
  return std::clamp<std::uint64_t>(std::bit_floor(keys), 1, most_keys);
}

}  // namespace cuready
