// A copy of an older toolkit's cuda_fp16.h, whose guard keeps out the one that Thrust and the
// libraries need.

#include "commands/port/build_rules/includes/copied_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "commands/port/build_rules/rules.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::port::build {

std::vector<std::string> copied_half_headers(const SourceTree& tree) {
  constexpr auto names = std::to_array<std::string_view>(
      {"cuda_fp16.h", "cuda_fp16.hpp", "cuda_bf16.h", "cuda_bf16.hpp"});
  std::vector<std::string> copies;
  for (const auto& [name, file] : tree.files()) {
    if (has(names, path::file_name(name)) && contains(file.bytes, "NOTICE TO LICENSEE")) {
      copies.push_back(name);
    }
  }
  return copies;
}

/// Only a build can tell, since a project may keep such a copy for NVRTC.
Changes copied_header(const RuleContext& context) {
  Changes changes;
  const bool toolkit_objects =
      std::ranges::any_of(context.diagnostics, [](const Diagnostic& error) {
        return path::is_absolute(error.path) &&
               std::ranges::any_of(error.quoted, [](const std::string& name) {
                 return name.starts_with("__half");
               });
      });
  if (!toolkit_objects) {
    return changes;
  }
  for (const std::string& copy : copied_half_headers(context.tree)) {
    changes.push_back(
        {.grade = Grade::review,
         .path = copy,
         .message = fmt::format(
             "this copy hides the toolkit's {}, so it goes; assumes that it is unmodified",
             path::file_name(copy)),
         .removed_files = {copy}});
  }
  return changes;
}

}  // namespace cuready::port::build
