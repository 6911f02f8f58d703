#pragma once

#include <string>
#include <vector>

#include "binaries/gpu_fit.hpp"
#include "binaries/libraries.hpp"
#include "binaries/target.hpp"

namespace cuready::inspect {

/// All that `inspect` reports.
struct Inspection {
  /// As the user typed it.
  std::string file;
  Contents contents;
  std::vector<LibraryLoad> libraries;
  MachineFacts target;
  /// One for each of the target's GPUs. They take in the driver, but not the CPU or the libraries.
  std::vector<GpuFit> fits;
  Verdict verdict = Verdict::unknown;
  /// The root cause first.
  std::vector<Finding> findings;
};

Inspection judge(std::string file, Contents contents, MachineFacts target,
                 std::vector<LibraryLoad> libraries);

}  // namespace cuready::inspect
