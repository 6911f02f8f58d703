#pragma once

#include <string>

#include "commands/setup/analysis/plan.hpp"
#include "output/report.hpp"

namespace cuready::setup {

std::string plan_text(const SetupPlan& plan);

/// `activation` is the command that activates the environment in the user's shell.
Report setup_report(const SetupResult& result, const std::string& activation, const Style& style);

}  // namespace cuready::setup
