// A copy of CUB that the toolkit's Thrust cannot live with, and that no include path alone selects.

#include <fmt/format.h>

#include <algorithm>

#include "commands/port/build_rules/includes/library_headers.hpp"
#include "commands/port/build_rules/includes/private_cub.hpp"
#include "commands/port/build_rules/rules.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

/// Thrust finds the copy in place of its own CUB, by a path that the project needs for more.
bool shadows_toolkit(const std::string& folder, const RuleContext& context) {
  return !contains(to_lower(path::file_name(path::parent(folder))), "cub") &&
         (is_set_aside(folder, context.tree) || is_cub_refused(context.diagnostics));
}

/// A file includes the copy by a relative path, and Thrust brings the toolkit's beside it.
bool meets_toolkit(const std::string& folder, const RuleContext& context) {
  const auto names_copy = [&](const Include& include) {
    const std::string& includer = include.token.file().path();
    return include.quoted && !path::is_within(includer, folder) &&
           path::is_within(path::normalise(path::join(path::parent(includer), include.name)),
                           folder);
  };
  const auto tells_of_two = [&](const Diagnostic& diagnostic) {
    return (path::is_within(diagnostic.path, folder) || contains(diagnostic.path, "/cccl/")) &&
           (diagnostic.kind == kinds::ambiguous_name || diagnostic.kind == kinds::redefinition);
  };
  return std::ranges::any_of(context.diagnostics, tells_of_two) &&
         std::ranges::any_of(context.code.files(), [&](const CodeFile* file) {
           return std::ranges::any_of(file->includes(), names_copy);
         });
}

bool uses_thrust(const CodeIndex& code, const std::string& folder) {
  const auto is_of_thrust = [](const Include& include) {
    return include.name.starts_with("thrust/");
  };
  return std::ranges::any_of(code.files(), [&](const CodeFile* file) {
    return !path::is_within(file->path(), folder) &&
           (file->mentions("thrust") || std::ranges::any_of(file->includes(), is_of_thrust));
  });
}

}  // namespace

Changes private_cub_copy(const RuleContext& context) {
  Changes changes;
  for (const std::string& folder : cub_copies(context.tree)) {
    if (!(shadows_toolkit(folder, context) || meets_toolkit(folder, context)) ||
        !uses_thrust(context.code, folder)) {
      continue;
    }
    Change change{.grade = Grade::review,
                  .path = path::join(folder, "cub.cuh"),
                  .message = fmt::format("the toolkit's Thrust needs the toolkit's CUB, so the "
                                         "headers in {} go; assumes that they are unmodified",
                                         folder)};
    change.removed_files = library_headers_in(context.tree, folder, "cub");
    changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace cuready::port::build
