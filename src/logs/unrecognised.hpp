#pragma once

#include <string>
#include <vector>

#include "logs/suspect.hpp"
#include "model/finding.hpp"

// What can still be said of a failure that no rule knows.
namespace cuready::explain {

/// Whether the log's first error speaks of the GPU, or comes out of a package that uses it.
bool first_error_is_about_gpu(const Scan& scan);

/// Returns a note that adds to `evidence` the versions that the log and the machine show, and those
/// that disagree. It names the package at fault and the check to run next.
Finding unrecognised_failure(const Clues& clues, std::vector<std::string> evidence);

}  // namespace cuready::explain
