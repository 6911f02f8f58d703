#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/setup/analysis/plan.hpp"
#include "host/host.hpp"

namespace cuready::setup {

/// The Pythons on PATH, then pyenv's and uv's, that have what this setup needs: their C headers if
/// it `compiles`, and ensurepip unless it `has_uv`.
std::vector<Interpreter> find_interpreters(const HostReader& host, bool compiles, bool has_uv);

/// Nothing comes back if the program is absent or does not start.
std::optional<Interpreter> interpreter_at(const HostReader& host, const std::string& program);

}  // namespace cuready::setup
