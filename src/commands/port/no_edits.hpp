#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/common/subcommand.hpp"
#include "commands/port/engine/result.hpp"
#include "verification/request.hpp"

// The other way to a new GPU: the project as it is, built by a toolkit of its day.
namespace cuready::cli {

/// Installs that toolkit unless it is there, and builds for this GPU whatever the build files name.
/// If the request has words, it then verifies that program.
Result<Report> build_without_edits(Context& context, verification::VerifyRequest request);

/// Offers that route, if the port did not finish or left something to the user's judgement.
std::optional<Finding> route_without_edits(const Context& context, const port::PortResult& result,
                                           const std::vector<std::string>& build_command);

}  // namespace cuready::cli
