#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compat/gpu_names.hpp"
#include "compat/gpu_rules.hpp"
#include "model/compiler.hpp"
#include "model/finding.hpp"
#include "model/system.hpp"

namespace cuready {

/// Any part of a set-up, to be judged from the tables alone.
struct Combination {
  std::optional<Version> cuda;
  std::vector<NamedGpu> gpus;
  /// These are what the build compiles for. With none, it compiles for the GPUs themselves.
  std::vector<Arch> archs;
  std::optional<Version> driver;
  std::optional<CompilerId> compiler;
  std::optional<int> standard;
  std::optional<Version> cudnn;
  std::optional<Version> cmake;
  std::optional<Version> glibc;
  Platform platform = Platform::linux_pc;
};

/// What one part may be, given the others: {"gcc", "up to 13"}.
struct FittingRange {
  std::string part;
  std::string range;
};

struct Assessment {
  Verdict verdict = Verdict::unknown;
  std::vector<Finding> findings;
  /// The releases that work with every other part, oldest first.
  std::vector<Version> fitting_cuda;
  std::vector<FittingRange> ranges;
};

/// The first of the ranges is that of CUDA.
Assessment assess(const Combination& combination);

/// A target stands for its GPU where no GPU is named.
std::vector<NamedGpu> gpus_of(const Combination& combination);
DriverFacts driver_of(const Combination& combination);
Verdict verdict_of(const std::vector<Finding>& findings);
/// Names the runs of neighbours in the table: "10.0 to 10.2, 11.8".
std::string describe_releases(const std::vector<Version>& chosen);

}  // namespace cuready
