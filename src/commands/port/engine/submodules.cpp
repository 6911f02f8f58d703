#include "commands/port/engine/submodules.hpp"

#include <algorithm>

#include "util/path.hpp"
#include "util/regex.hpp"

namespace cuready::port {
namespace {

bool is_about_missing_file(const Diagnostic& error) {
  return error.kind == kinds::missing_header || error.kind == kinds::input_absent ||
         error.kind == kinds::missing_command || error.kind == kinds::missing_link_library;
}

bool holds_files(const SourceTree& tree, const std::string& folder) {
  const auto first = tree.files().lower_bound(folder + '/');
  return first != tree.files().end() && path::is_within(first->first, folder);
}

}  // namespace

std::vector<std::string> empty_submodules_behind(std::span<const Diagnostic> errors,
                                                 const SourceTree& tree) {
  static const Regex entry(R"re(^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]*[^"\s]))re");
  std::vector<std::string> folders;
  if (std::ranges::none_of(errors, is_about_missing_file)) {
    return folders;
  }
  for (const auto& [name, file] : tree.files()) {
    if (path::file_name(name) != ".gitmodules") {
      continue;
    }
    for (const Match& match : entry.search_all(file.bytes)) {
      std::string folder = path::normalise(path::join(path::parent(name), match[1]));
      if (!holds_files(tree, folder)) {
        folders.push_back(std::move(folder));
      }
    }
  }
  return folders;
}

}  // namespace cuready::port
