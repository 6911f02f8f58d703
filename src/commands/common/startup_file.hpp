#pragma once

#include "commands/common/subcommand.hpp"
#include "model/plan.hpp"

namespace cuready::cli {

/// Shows a plan of persist_environment_plan(), asks, and applies it. The report's fields are
/// "changed" and "file".
Result<Report> persist_environment(Context& context, const Plan& plan, bool dry_run);

}  // namespace cuready::cli
