#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/diagnosis.hpp"

namespace cuready {

struct BandwidthResult {
  std::uint64_t bytes = 0;
  std::chrono::nanoseconds to_device{};
  std::chrono::nanoseconds on_device{};
  std::chrono::nanoseconds to_host{};
};

struct SortResult {
  std::uint64_t keys = 0;
  std::uint64_t row_length = 0;
  std::chrono::nanoseconds time{};
};

struct StageFailure {
  /// "driver", "toolchain", "compile", or on a GPU "hello", "bandwidth", "sort" or "rows".
  std::string stage;
  std::string reason;
  /// The cudaError_t behind it, or 0.
  int cuda_error = 0;
};

/// The proof on one GPU. A stage has a value only if its output was verified.
struct GpuProof {
  Device device;
  std::optional<std::string> greeting;
  std::optional<BandwidthResult> bandwidth;
  std::optional<SortResult> sort;
  std::optional<SortResult> rows;
  /// Absent only if all four stages passed.
  std::optional<StageFailure> failure;
};

struct ProofBuild {
  bool cached = false;
  std::chrono::milliseconds duration{};
};

enum class CheckOutcome : std::uint8_t { pass, built, fail };

struct CheckResult {
  CheckOutcome outcome = CheckOutcome::fail;
  /// Present if the outcome is `fail`.
  std::optional<StageFailure> failure;
  Diagnosis diagnosis;
  std::optional<ProofBuild> build;
  std::vector<GpuProof> gpus;
  std::vector<Finding> findings;
};

}  // namespace cuready
