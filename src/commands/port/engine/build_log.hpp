#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/port/engine/diagnostic.hpp"
#include "commands/port/engine/source_tree.hpp"

namespace cuready::port {

/// The message of a diagnostic whose place is the line of a recipe that Make says failed. Its
/// detail is the target.
inline constexpr std::string_view failed_recipe = "the recipe failed";
/// The message of a diagnostic whose place is a file that nvcc says it could not compile.
inline constexpr std::string_view failed_source = "errors detected in the compilation";

struct BuildLog {
  /// From compilers, linkers, Make, CMake and the shell, in order and each once.
  std::vector<Diagnostic> errors;
  /// No errors, but of use to the rules: failed recipes and sources, warnings that foretell a
  /// failed link, and nvcc's names for the lambdas that an assertion refuses.
  std::vector<Diagnostic> hints;
};

/// Reads what a build printed. `root` is the tree's absolute path, where the build started.
/// Every kind of single quote in a message becomes `'`.
BuildLog read_build_log(std::string_view output, const SourceTree& tree, std::string_view root);

/// A few lines that end with Make's first failed recipe, since it keeps going after that; or else
/// the last few.
std::vector<std::string> lines_up_to_failure(std::string_view output);

}  // namespace cuready::port
