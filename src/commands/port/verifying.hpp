#pragma once

#include <string>
#include <vector>

#include "commands/common/subcommand.hpp"
#include "commands/port/engine/result.hpp"
#include "verification/request.hpp"

namespace cuready::cli {

/// Verifies the ported project against the tree as it was, and ends `report` with the result and
/// with how far the run covered the port's doubtful edits.
Result<Report> with_verification(Context& context, const port::PortResult& result,
                                 verification::VerifyRequest request, Report report);

/// The last line of a port that was written and not verified.
std::string unverified_line(const Context& context, const std::vector<std::string>& build_command);

}  // namespace cuready::cli
