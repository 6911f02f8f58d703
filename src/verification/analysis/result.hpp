#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/finding.hpp"
#include "model/toolchain.hpp"
#include "verification/analysis/comparison.hpp"
#include "verification/analysis/kernel_sources.hpp"
#include "verification/analysis/old_version.hpp"

namespace cuready::verification {

enum class VerifyOutcome : std::uint8_t { fail, built, ran, pass };

enum class SanitizerState : std::uint8_t { not_run, partial, complete };

/// The old version, as it was built and compared.
struct ReferenceResult {
  OldVersionKind kind = OldVersionKind::before_port;
  std::string path;
  /// Nothing for a program, and for a tree that was not built.
  std::optional<Toolchain> toolchain;
  bool has_old_scheduling = false;
  /// Whether its code may rest on lockstep warps, which no installed toolkit could give it.
  bool lacks_its_scheduling = false;
  /// Nothing unless both ran without a fault.
  std::optional<Comparison> comparison;
  /// Whether a build of it that rounds otherwise differs from it as much as the subject does.
  bool is_sensitive_to_rounding = false;
  /// Whether the comparison shows that the subject is right.
  bool confirms = false;
};

/// All that `verify` found out.
struct Verification {
  VerifyOutcome outcome = VerifyOutcome::fail;
  bool is_test = false;
  bool has_gpu = false;
  /// The subject's first run.
  std::optional<RunRecord> run;
  SanitizerState sanitizer = SanitizerState::not_run;
  bool sanitizer_found_faults = false;
  std::optional<ReferenceResult> reference;
  KernelSources sources;
  std::vector<Finding> findings;
};

/// How much a verification says of one line of the project.
enum class Coverage : std::uint8_t {
  /// It lies in a kernel that ran, after which the results were checked and right.
  agreed,
  /// It lies in a kernel that ran, and nothing showed that to be right.
  ran,
  never_reached,
  /// It lies in no kernel or device function, so it is not known whether it ran.
  outside_kernels,
};

Coverage coverage_of(const Verification& verification, std::string_view path, std::size_t line);

/// Draws the conclusion from the comparison: adds its findings, and sets `confirms`.
void judge_comparison(Verification& verification, const OldVersion& old);
VerifyOutcome outcome_of(const Verification& verification);

}  // namespace cuready::verification
