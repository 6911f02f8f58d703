#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "host/host.hpp"
#include "host/remote/link.hpp"

// A Command as a script for data/remote/requests.sh, and its Outcome from the reply.
namespace cuready::remote {

/// Starts `command` in the background under `name`, until its deadline.
std::string ask_script(const HostFacts& facts, const Command& command, std::size_t name);
/// Gives two parts, once it has ended.
std::string tell_script(std::size_t name);
/// Nothing if the machine had no room to note how it ended.
std::optional<Outcome> told_outcome(const Command& command, Part out, Part err);

/// Runs `command` to its end, and gives one part.
std::string run_script(const HostFacts& facts, const Command& command, bool merged, bool fed);
std::optional<Outcome> run_outcome(std::string_view label);

/// What answers AskDriver. `scratch` is a private directory there.
Command driver_query_command(const HostFacts& facts, const std::string& scratch,
                             const AskDriver& question);

}  // namespace cuready::remote
