#pragma once

#include <string>
#include <vector>

#include "build/project.hpp"
#include "host/host.hpp"

namespace cuready::build {

/// What `run` starts, given the `words` after `--` and the `programs` that were built.
///
/// The words are a command, in which a built program may go by its name alone. They are arguments
/// for the default program instead if the first cannot be a program (an option, a number, a data
/// file), and always for a lone source file. The default program is cuready.toml's, or else the
/// only one built.
Result<Command> choose_invocation(const HostReader& host, const Project& project,
                                  const std::vector<std::string>& programs,
                                  std::vector<std::string> words);

}  // namespace cuready::build
