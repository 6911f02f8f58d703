// Totals of everything observed in one process. Their size does not grow with the length of a run.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "profile/busy_time.hpp"
#include "profile/events.hpp"

namespace profiler {

/// Not safe for concurrent use.
class Tally {
 public:
  /// Kernels beyond this many names are totalled under an empty name.
  static constexpr std::size_t most_kernels = 4096;
  /// Failures of one function, error and kernel are told apart by their numbers up to this many
  /// ways, and further ones are totalled without numbers.
  static constexpr std::size_t most_variants = 16;
  /// Past this many ways to fail, failures are totalled by function and error alone.
  static constexpr std::size_t most_failures = 1024;

  /// The first `most_spans` events are also kept one by one, for take_spans().
  explicit Tally(std::uint64_t most_spans) : most_spans_(most_spans) {}

  void add(const KernelRun& run);
  void add(const CopyRun& run);
  void add(const Call& call);
  /// The start of the driver, the creation of a context or the loading of code.
  void add_startup(const Call& step);
  /// A launch that the driver took. Its kernel may never end.
  void add_launch(const char* kernel);
  std::uint64_t launches() const { return launches_; }
  void add_dropped(std::uint64_t records) { dropped_ += records; }

  struct Counted {
    /// Names the failure for describe() and mark_read().
    std::size_t index;
    bool is_new;
  };
  Counted add(FailedCall call);
  void describe(std::size_t failure, FailureDetails details);
  /// The program fetched this error with cudaGetLastError or cudaPeekAtLastError.
  void mark_read(std::size_t failure) { failures_[failure].was_read = true; }

  /// Everything so far, as lines.
  std::string totals();
  /// The events since the last call, as lines.
  std::string take_spans();

 private:
  struct Durations {
    std::uint64_t count = 0;
    std::uint64_t total = 0;
    std::uint64_t shortest = UINT64_MAX;
    std::uint64_t longest = 0;

    void add(std::uint64_t duration);
  };
  struct KernelTotal {
    Durations durations;
    /// Of the longest run.
    LaunchShape shape;
    std::uint64_t registers = 0;
  };
  struct CopyTotal {
    Durations durations;
    std::uint64_t bytes = 0;
    std::uint64_t pageable_bytes = 0;
  };
  struct Failure {
    FailedCall call;
    FailureDetails details;
    std::uint64_t count = 0;
    bool was_read = false;
  };
  template <class Total>
  using ByName = std::map<std::string, Total, std::less<>>;
  using FailureKind = std::tuple<std::string, int, std::string>;

  /// The layers of the timeline. Each holds its own intervals and those of the layers before it.
  enum Layer : std::uint8_t { kernels, copies, startup, calls, layer_count };

  void occupy(Layer first, Interval time);
  bool wants_span();
  std::string failure_lines() const;

  std::array<BusyTime, layer_count> layers_;
  Interval gpu_span_{UINT64_MAX, 0};
  ByName<KernelTotal> kernels_;
  ByName<CopyTotal> copies_;
  ByName<Durations> calls_;
  /// In the order of their first occurrence.
  std::vector<Failure> failures_;
  std::map<FailureKind, std::vector<std::size_t>> variants_;
  std::uint64_t unfinished_ = 0;
  /// Of the kernels that had not ended, the one that was launched first.
  std::string unfinished_kernel_;
  std::uint32_t unfinished_correlation_ = UINT32_MAX;
  std::string last_launched_;
  std::uint64_t launches_ = 0;
  std::uint64_t dropped_ = 0;
  std::uint64_t most_spans_;
  std::uint64_t events_ = 0;
  std::string spans_;
};

}  // namespace profiler
