#pragma once

#include <string>

#include "commands/check/report/result.hpp"
#include "host/console.hpp"
#include "host/host.hpp"
#include "model/installation.hpp"

namespace cuready {

struct CheckAfterInstall {
  /// Empty if a toolchain fitted already.
  Installation installation;
  CheckResult check;
};

/// check_machine(), after installing whatever it takes for a toolchain to fit. If that cannot be
/// installed, the reason leads the check's findings.
Result<CheckAfterInstall> install_and_check(Host& host, Console& console,
                                            const std::string& directory,
                                            const ToolchainRequest& options, bool require_gpu);

/// What install_and_check() would install. Nothing is changed or proved.
Result<Installation> preview_install_for_check(Host& host, Console& console,
                                               const std::string& directory,
                                               const ToolchainRequest& options);

}  // namespace cuready
