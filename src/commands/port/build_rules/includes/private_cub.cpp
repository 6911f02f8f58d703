#include "commands/port/build_rules/includes/private_cub.hpp"

#include <algorithm>

#include "commands/port/syntax/including.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

/// The nearest folder with a build file of its own, whose sources share their flags.
std::string build_folder_of(const CodeFile& file, const SourceTree& tree) {
  const auto holds_build = [&](const std::string& folder) {
    return std::ranges::any_of(
        std::initializer_list<std::string_view>{"Makefile", "makefile", "CMakeLists.txt"},
        [&](std::string_view name) { return tree.find(path::join(folder, name)) != nullptr; });
  };
  std::string folder = path::parent(file.path());
  while (!folder.empty() && !holds_build(folder)) {
    folder = path::parent(folder);
  }
  return folder;
}

/// The files outside a copy that include it or Thrust.
struct CubNeighbours {
  std::vector<const CodeFile*> of_copy;
  std::vector<const CodeFile*> of_thrust;
  /// Whether one finds the copy by the search path, where Thrust will find it too.
  bool is_on_path = false;
  /// Whether one puts it in a namespace of its own, or includes it by a name that the toolkit's
  /// CUB would not answer to.
  bool is_bound_to_copy = false;
};

CubNeighbours neighbours_of(const std::string& copy, const CodeIndex& code) {
  const auto is_in_copy = [&](const CodeFile* file) { return path::is_within(file->path(), copy); };
  CubNeighbours found;
  for (const CodeFile* file : code.files()) {
    if (is_in_copy(file)) {
      continue;
    }
    for (const Include& include : file->includes()) {
      const std::vector<const CodeFile*>& resolved = code.resolve(include);
      if (include.name.starts_with("thrust/") && resolved.empty()) {
        found.of_thrust.push_back(file);
      } else if (!resolved.empty() && std::ranges::all_of(resolved, is_in_copy)) {
        found.of_copy.push_back(file);
        found.is_on_path =
            found.is_on_path || (!include.quoted && include.name.starts_with("cub/"));
        found.is_bound_to_copy = found.is_bound_to_copy || !contains(include.name, "cub/") ||
                                 file->mentions("CUB_NS_PREFIX");
      }
    }
  }
  return found;
}

bool are_compiled_together(const CubNeighbours& neighbours, const CodeIndex& code,
                           const SourceTree& tree) {
  return std::ranges::any_of(code.files(), [&](const CodeFile* source) {
    const auto is_part = [&](const CodeFile* file) { return is_or_includes(code, *source, *file); };
    const auto shares_flags = [&](const CodeFile* file) {
      return neighbours.is_on_path &&
             build_folder_of(*file, tree) == build_folder_of(*source, tree);
    };
    return source->kind() == SourceKind::cuda &&
           std::ranges::any_of(neighbours.of_thrust, is_part) &&
           (std::ranges::any_of(neighbours.of_copy, shares_flags) ||
            std::ranges::any_of(neighbours.of_copy, is_part));
  });
}

}  // namespace

std::vector<std::string> cub_copies(const SourceTree& tree) {
  std::vector<std::string> copies;
  for (const auto& entry : tree.files()) {
    if (entry.first == "cub/cub.cuh" || entry.first.ends_with("/cub/cub.cuh")) {
      copies.push_back(path::parent(entry.first));
    }
  }
  return copies;
}

bool is_cub_refused(std::span<const Diagnostic> diagnostics) {
  return has_kind(diagnostics, kinds::foreign_cub);
}

std::vector<std::string> superseded_cub_copies(const SourceTree& tree, const CodeIndex& code,
                                               const PortTarget& target,
                                               std::span<const Diagnostic> diagnostics) {
  std::vector<std::string> copies = cub_copies(tree);
  if (target.cuda < Version{11}) {
    return {};
  }
  std::erase_if(copies, [&](const std::string& copy) {
    const CubNeighbours neighbours = neighbours_of(copy, code);
    return neighbours.is_bound_to_copy || neighbours.of_thrust.empty() ||
           !(is_cub_refused(diagnostics) || are_compiled_together(neighbours, code, tree));
  });
  return copies;
}

bool is_set_aside(const std::string& copy, const SourceTree& tree) {
  return tree.find(path::join(copy, "cub.cuh"))->kind == SourceKind::other;
}

}  // namespace cuready::port::build
