#include "commands/port/build_rules/linking/library_users.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "util/path.hpp"

namespace cuready::port::build {

std::vector<const CodeFile*> users_of(const CodeIndex& code, const Regex& header) {
  std::vector<const CodeFile*> users;
  std::set<const CodeFile*> seen;
  std::unordered_map<std::string_view, std::vector<std::pair<const CodeFile*, const Include*>>>
      includers;
  for (const CodeFile* file : code.files()) {
    for (const Include& include : file->includes()) {
      includers[path::file_name(include.name)].emplace_back(file, &include);
      if (!seen.contains(file) && header.search(include.name) && code.resolve(include).empty()) {
        seen.insert(file);
        users.push_back(file);
      }
    }
  }
  for (std::size_t next = 0; next < users.size(); ++next) {
    const CodeFile* used = users[next];
    for (const auto& [file, include] : includers[path::file_name(used->path())]) {
      if (!seen.contains(file) && std::ranges::count(code.resolve(*include), used) > 0) {
        seen.insert(file);
        users.push_back(file);
      }
    }
  }
  return users;
}

std::vector<const CodeFile*> cccl_users(const CodeIndex& code) {
  static const Regex cccl(R"(^(?:thrust/|cub/|cuda/std/|cuda/[a-z_]+$))");
  return users_of(code, cccl);
}

bool is_host_source(const CodeFile* file) {
  return file->kind() == SourceKind::cxx;
}

}  // namespace cuready::port::build
