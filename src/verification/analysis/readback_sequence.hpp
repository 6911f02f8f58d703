#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "verification/analysis/comparison.hpp"
#include "verification/analysis/values.hpp"

// The readbacks of a run, and how two of them compare.
namespace cuready::verification {

struct PlacedReadback {
  const ProcessReadbacks* process = nullptr;
  /// In its process's list.
  std::size_t index = 0;
  /// From 1, over all processes.
  std::size_t number = 0;

  [[nodiscard]] const Readback& readback() const { return process->listed[index]; }
  /// The signatures of the last kernels that were launched before it.
  [[nodiscard]] std::vector<std::string> kernels_before() const;
};

/// A port may add or drop copies, so only those of one size are matched with each other.
using ReadbacksBySize = std::map<std::uint64_t, std::vector<PlacedReadback>>;

/// Those that follow a kernel. The others can show nothing that the GPU computed.
ReadbacksBySize readbacks_by_size(const RunRecord& run);

enum class Likeness : std::uint8_t { identical, within_rounding, reordered, different, unknown };

struct ReadbackMatch {
  /// It is `unknown` if the hashes differ and the bytes were not kept.
  Likeness likeness = Likeness::identical;
  ValueGap gap;
};

/// The two must be of one size.
ReadbackMatch match_readbacks(const PlacedReadback& expected, const PlacedReadback& actual,
                              const ComparisonRule& rule);

}  // namespace cuready::verification
