#pragma once

#include <string>
#include <vector>

#include "commands/common/subcommand.hpp"
#include "verification/request.hpp"

namespace cuready::cli {

/// --test, --timeout, --tolerance and --ignore.
void verify_options(Options& options, verification::VerifyRequest& request);

/// A command that was given as one word. Unless it is plain words, the system's shell runs it.
std::vector<std::string> words_of_line(const HostFacts& facts, const std::string& line);

}  // namespace cuready::cli
