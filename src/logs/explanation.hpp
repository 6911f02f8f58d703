#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "logs/scan.hpp"
#include "logs/suspect.hpp"
#include "model/finding.hpp"

namespace cuready::explain {

/// What must be learnt of the machine to explain a log in full.
struct Questions {
  bool needs_machine = false;
  /// File names to look for on disk, with `*` as a wildcard.
  std::vector<std::string> libraries;
};

struct Explanation {
  /// The root cause first. If the failure is not about CUDA, all are notes.
  std::vector<Finding> findings;
  /// Where the first finding was seen, counting from 1.
  std::optional<std::uint64_t> line;
};

Questions questions_about(const Scan& scan);

/// With no machine, the log alone decides.
Explanation explain(const Scan& scan, const Machine* machine);

}  // namespace cuready::explain
