#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "observe/analysis/launch_faults.hpp"
#include "observe/analysis/profile.hpp"

// Which of a program's failed calls matter, and which of them are one fault.
namespace cuready {

enum class ErrorNature : std::uint8_t {
  of_call,
  /// A kernel died. Some later call reports it, and so does every call after that.
  of_kernel,
  harmless,
};

struct KnownError {
  /// The runtime's and the driver's name, in lower case without `cudaError` and `_`.
  std::string_view name;
  ErrorNature nature = ErrorNature::of_call;
  std::string_view cause;
  std::string_view words;
};

/// Failures that one finding tells of.
struct FailureGroup {
  const FailedCalls* first = nullptr;
  KnownError error;
  std::optional<LaunchFault> fault;
  std::uint64_t count = 0;
  /// How many of them the profiler counted without their numbers.
  std::uint64_t without_numbers = 0;
  bool was_read = true;
  /// Of the number at fault, or of the sizes in bytes.
  std::uint64_t least = UINT64_MAX;
  std::uint64_t greatest = 0;
};

/// In the order of their first failure. They point into `failures`.
std::vector<FailureGroup> group_failures(std::span<const FailedCalls> failures);

bool is_runtime_call(const FailedCalls& calls);
/// Whether the profiler kept their launch shape, or their size in bytes.
bool has_numbers(const FailedCalls& calls);

}  // namespace cuready
