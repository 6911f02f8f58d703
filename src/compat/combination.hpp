#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compat/gpu_names.hpp"
#include "model/compiler.hpp"
#include "model/finding.hpp"
#include "model/system.hpp"

namespace cuready {

/// Any part of a set-up, to be judged from the tables alone.
struct Combination {
  std::optional<Version> cuda;
  std::vector<NamedGpu> gpus;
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

Assessment assess(const Combination& combination);

}  // namespace cuready
