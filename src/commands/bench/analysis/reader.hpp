#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "commands/bench/analysis/benchmark.hpp"

// Reads what the programs of payload/bench/ print.
namespace cuready {

struct BenchGpu {
  std::string name;
  std::uint64_t free_bytes = 0;
  bool has_cub = false;
  std::uint64_t multiprocessors = 0;
  /// Whether a kernel that runs for seconds is ended.
  bool has_watchdog = false;
};

std::optional<BenchGpu> read_bench_gpu(std::string_view output);

/// Takes one program's output as it arrives, in pieces of any size.
class BenchReader {
 public:
  /// `on_begin` learns of each trial as it starts.
  explicit BenchReader(std::function<void(const SortTrial&)> on_begin)
      : on_begin_(std::move(on_begin)) {}

  void feed(std::string_view bytes);

  [[nodiscard]] const std::vector<SortTrial>& finished() const { return finished_; }
  /// The trial that has begun and has no result yet.
  [[nodiscard]] const std::optional<SortTrial>& under_way() const { return under_way_; }

 private:
  void read_line(std::string_view line);

  std::function<void(const SortTrial&)> on_begin_;
  std::string partial_line_;
  std::optional<SortTrial> under_way_;
  std::vector<SortTrial> finished_;
};

}  // namespace cuready
