#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "../../../payload/profile/launch.hpp"
#include "observe/analysis/readbacks.hpp"
#include "util/numbers.hpp"

// What the observer learns of a run.
namespace cuready {

using profiler::Extent;
using profiler::LaunchLimits;
using profiler::LaunchShape;

/// "256", "16x16" or "4x1x2".
std::string format_extent(const Extent& extent);

/// All the runs of one kernel, all the copies in one direction, or all the calls of one function.
struct TimeTotal {
  /// A kernel's signature, "host_to_device" or "cudaMalloc". Kernels beyond the profiler's limit of
  /// names are totalled under "".
  std::string name;
  std::uint64_t count = 0;
  Nanoseconds total{};
  Nanoseconds shortest{};
  Nanoseconds longest{};
  /// For a kernel, those of its longest run.
  LaunchShape shape;
  std::uint64_t registers = 0;
  /// For copies.
  std::uint64_t bytes = 0;
  std::uint64_t pageable_bytes = 0;
};

/// Calls that failed alike.
struct FailedCalls {
  std::string function;
  int code = 0;
  /// "cudaErrorInvalidValue" or "CUDA_ERROR_INVALID_VALUE"; "" if the code has no known name.
  std::string error;
  std::uint64_t count = 0;
  /// Whether the program fetched the error with cudaGetLastError or cudaPeekAtLastError.
  bool was_read = false;
  bool is_launch = false;
  /// The signature of the kernel to be launched, or else of the last that the thread launched.
  std::string kernel;
  /// All zero if the profiler no longer told the launches apart by their numbers.
  LaunchShape shape;
  LaunchLimits limits;
  /// The size of an allocation or a copy, and of the GPU's memory. Zero is unknown.
  std::uint64_t bytes = 0;
  std::uint64_t device_memory_bytes = 0;
};

/// Time in which something was under way. An instant counts only for the first of these that
/// applies, so they never add up to more than the time that passed.
struct BusyTimes {
  Nanoseconds kernels{};
  Nanoseconds copies{};
  /// Starting the driver, creating contexts and loading code.
  Nanoseconds startup{};
  /// In other CUDA calls.
  Nanoseconds calls{};
  /// No part of the sum: from the start of the first kernel or copy to the end of the last.
  Nanoseconds gpu_span{};

  [[nodiscard]] Nanoseconds gpu() const { return kernels + copies; }
  [[nodiscard]] Nanoseconds all() const { return gpu() + startup + calls; }
};

enum class SpanKind : std::uint8_t { kernel, copy, call, startup };

/// One event, for a trace.
struct Span {
  SpanKind kind = SpanKind::call;
  std::string name;
  Nanoseconds start{};
  Nanoseconds end{};
  std::uint64_t device = 0;
  /// A stream, or a thread of the CPU.
  std::uint64_t lane = 0;
  /// Shared by a call and the work that it gave the GPU.
  std::uint64_t correlation = 0;
  LaunchShape shape;
  std::uint64_t bytes = 0;
};

struct ProcessProfile {
  std::uint64_t id = 0;
  std::string program;
  /// The program that started it.
  std::string parent;
  /// Whether it was measured to its end, rather than to the last periodic save.
  bool is_complete = false;
  /// When it started CUDA and when it was last saved, since the epoch.
  Nanoseconds started{};
  Nanoseconds saved{};
  /// `started`, on the clock of its spans.
  Nanoseconds span_origin{};
  /// Why it could not be measured, or "".
  std::string problem;
  BusyTimes busy;
  /// Calls, kernels and copies.
  std::uint64_t events = 0;
  /// Kernels and copies that had not ended when the process did.
  std::uint64_t unfinished = 0;
  /// Kernels and copies that CUPTI had no room to record.
  std::uint64_t dropped = 0;
  std::vector<TimeTotal> kernels;
  std::vector<TimeTotal> copies;
  std::vector<TimeTotal> calls;
  /// In the order of their first occurrence.
  std::vector<FailedCalls> failures;
  /// The first of its events, if a trace was asked for.
  std::vector<Span> spans;
  /// The signature of the oldest kernel that had not ended, if the process had time to tell.
  std::string unfinished_kernel;
  /// The signature of the kernel that it launched last, and roughly when, since the epoch.
  std::string last_launched;
  Nanoseconds last_launch{};
  /// Those that the driver took, whether or not their kernels ended.
  std::uint64_t launches = 0;
  /// These two are filled only if readbacks were asked for.
  ProcessReadbacks readbacks;
  std::vector<std::string> loaded_code;
};

/// A command, with all its processes that used CUDA.
struct Profile {
  Nanoseconds wall{};
  /// Of processes that ran side by side, only the one that kept a GPU busiest counts here.
  BusyTimes busy;
  /// From the exit of a command that itself used CUDA until it was gone. Most of that is the
  /// driver's cleaning up.
  Nanoseconds shutdown{};
  bool has_concurrent_processes = false;
  /// In the order in which they started CUDA.
  std::vector<ProcessProfile> processes;
  /// Over all processes, the most time first.
  std::vector<TimeTotal> kernels;
  std::vector<TimeTotal> copies;
  std::vector<TimeTotal> calls;
  std::vector<FailedCalls> failures;

  /// The rest of the wall time, in which the program computed, slept or waited outside CUDA.
  [[nodiscard]] Nanoseconds cpu() const { return wall - busy.all() - shutdown; }
};

/// A command's run, as its starter saw it.
struct CommandTimes {
  Nanoseconds wall{};
  /// Since the epoch.
  Nanoseconds ended{};
  /// The path of the program that started it.
  std::string starter;
};

Profile combine_processes(std::vector<ProcessProfile> processes, const CommandTimes& command);

}  // namespace cuready
