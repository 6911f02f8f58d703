#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "logs/diagnostic.hpp"

namespace cuready {

/// The path to keep for one that a tool printed. `folders` are those that Make has entered, the
/// latest first.
using PathFinder =
    std::function<std::string(std::string_view printed, std::span<const std::string> folders)>;

/// The errors and hints in what a build printed, in order and each once. Every kind of single
/// quote in a message becomes `'`.
std::vector<Diagnostic> read_diagnostics(std::string_view output, const PathFinder& find_path);

}  // namespace cuready
