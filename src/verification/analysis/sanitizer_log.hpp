#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cuready::verification {

enum class SanitizerFaultKind : std::uint8_t {
  memory,
  /// A read and a write of shared memory by threads of different warps.
  race_between_warps,
  /// The same by lanes of one warp, which lockstep made safe before Volta.
  race_in_warp,
};

struct SanitizerFault {
  SanitizerFaultKind kind = SanitizerFaultKind::memory;
  /// The first lines of the tool's report.
  std::vector<std::string> lines;
};

struct SanitizerLog {
  /// The first hundred at most.
  std::vector<SanitizerFault> faults;
  /// Whether the tool followed the program to its end.
  bool is_complete = false;
  /// The tool's own words for why it could not work, or "".
  std::string problem;
};

/// Reads what memcheck or racecheck wrote. Two writes that race are no fault, since threads
/// commonly all set one flag.
SanitizerLog read_sanitizer_log(std::string_view text);

}  // namespace cuready::verification
