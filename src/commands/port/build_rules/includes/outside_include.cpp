// A Makefile that includes one of the project's own files from where its author kept the project.

#include <fmt/format.h>

#include "commands/port/build_rules/places.hpp"
#include "commands/port/build_rules/rules.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

/// The longest end of `outside` that is a path in the tree, or nothing.
std::string_view tail_in_tree(std::string_view outside, const SourceTree& tree) {
  while (contains(outside, "/")) {
    outside.remove_prefix(outside.find('/') + 1);
    if (tree.find(outside) != nullptr) {
      return outside;
    }
  }
  return {};
}

std::string seen_from(std::string folder, std::string_view file) {
  std::string ups;
  while (!folder.empty() && !path::is_within(file, folder)) {
    ups += "../";
    folder = path::parent(folder);
  }
  return ups.append(folder.empty() ? file : file.substr(folder.size() + 1));
}

}  // namespace

Changes outside_include(const RuleContext& context) {
  Changes changes;
  for (const BuildFile& file : context.build.files()) {
    for (const BuildStatement& statement : file.statements()) {
      const std::string_view outside = outside_file_in(statement);
      if (file.language() != SourceKind::make || !context.target.absent.contains(outside) ||
          !statement.text.starts_with("include") || is_tested_for(file, outside)) {
        continue;
      }
      const std::string_view own = tail_in_tree(outside, context.tree);
      if (own.empty() || own == file.path()) {
        changes.push_back(change_at(
            file, outside, Grade::manual,
            fmt::format("{} does not exist, and the tree has no such file; supply it", outside)));
        continue;
      }
      changes.push_back(change_at(
          file, outside, Grade::review,
          fmt::format("{} does not exist; assuming that it means this tree's {}", outside, own),
          {replace(file, outside, seen_from(path::parent(file.path()), own))}));
    }
  }
  return changes;
}

}  // namespace cuready::port::build
