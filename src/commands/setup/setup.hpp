#pragma once

#include <functional>

#include "commands/setup/analysis/plan.hpp"
#include "host/console.hpp"
#include "host/host.hpp"

namespace cuready::setup {

using PlanViewer = std::function<void(const SetupPlan&)>;

/// Takes a Python project from its pins to an environment that is proven. `show` sees each plan
/// before anything is changed by it. It fails only on a bad request: the result tells of all else.
Result<SetupResult> set_up(Host& host, Console& console, const SetupRequest& request,
                           const PlanViewer& show);

}  // namespace cuready::setup
