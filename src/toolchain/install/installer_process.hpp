#pragma once

#include <optional>
#include <span>
#include <string>

#include "toolchain/install/installer.hpp"

namespace cuready {

/// The path of the first of `names` that PATH has.
std::optional<std::string> first_on_path(const HostReader& host,
                                         std::span<const char* const> names);

/// Runs a package manager to its end. On a terminal its latest line is shown in place; elsewhere,
/// the lines that tell of progress are passed on.
Attempt<void> run_installer(Host& host, Console& console, const Command& command,
                            std::string_view name);

/// Whether a package manager's output tells that it could not reach its server.
bool tells_of_lost_network(std::string_view output);

/// Names the cause where the output shows it, with the last lines as evidence.
Finding installer_failure(std::string_view name, const Outcome& outcome);

/// For a step that failed with a plain Error.
Attempt<void> as_attempt(const Result<void>& result);

}  // namespace cuready
