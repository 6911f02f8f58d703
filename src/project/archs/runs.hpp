#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/arch.hpp"
#include "project/build_files/build_index.hpp"

// Architectures that reach `sm_` by other ways than a variable of their own: as a loop's list or a
// call's argument, as two digits in two variables, or through one of Python's format strings.
namespace cuready::project {

/// One or more architectures, with whatever quotes and separators stand between them.
struct ArchRun {
  const BuildStatement* statement = nullptr;
  std::string_view text;
};
using ArchRuns = std::vector<ArchRun>;

struct RunEntry {
  std::string_view text;
  /// "sm_", "compute_" or nothing.
  std::string_view prefix;
  Arch arch;
};

std::vector<RunEntry> entries_of(const ArchRun& run);

/// Those that complete an `sm_` or a `compute_` in `user`.
ArchRuns runs_used_by(const BuildIndex& index, const BuildStatement& user);

/// `$(shell ./probe || echo 35)`, and `sm_30,sm_35` as one word.
ArchRuns runs_in_setting(const BuildStatement& setting);

/// The two settings behind `sm_$(MAJOR)$(MINOR)`.
struct DigitPair {
  const BuildStatement* first = nullptr;
  const BuildStatement* second = nullptr;
  Arch arch;
};

std::optional<DigitPair> digit_pair_used_by(const BuildIndex& index, const BuildStatement& user);

}  // namespace cuready::project
