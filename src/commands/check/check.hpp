#pragma once

#include "commands/check/report/result.hpp"
#include "host/console.hpp"
#include "host/host.hpp"
#include "toolchain/prepare.hpp"

namespace cuready {

/// The main job: diagnoses the machine, builds the proof with the chosen toolchain, and runs it on
/// every GPU. With `require_gpu`, having none is a failure.
CheckResult check_machine(Host& host, Console& console, const Preparation& preparation,
                          bool require_gpu);

}  // namespace cuready
