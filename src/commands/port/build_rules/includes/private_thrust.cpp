// A copy of an old Thrust, whose kernels assume warps in lockstep and call what has been removed.

#include "commands/port/build_rules/includes/private_thrust.hpp"

#include <fmt/format.h>

#include "commands/port/build_rules/includes/library_headers.hpp"
#include "commands/port/build_rules/rules.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

/// Thrust 1.9.9 came with CUDA 11.0.
constexpr int first_current_release = 100909;

bool is_old_version_header(const SourceFile& file) {
  static const Regex version(R"(#\s*define\s+THRUST_VERSION\s+(\d+))");
  const auto match =
      file.path.ends_with("/thrust/version.h") ? version.search(file.bytes) : std::nullopt;
  return match && parse_integer((*match)[1]) < first_current_release;
}

/// Files beside the copy may be its own examples, so they are not enough.
bool is_used_by_public_names(const std::string& copy, const SourceTree& tree) {
  static const Regex include(R"(^\s*#\s*include\s*[<"]([^>"\n]*?)thrust/([^>"\n]+))");
  bool is_used = false;
  for (const auto& [name, file] : tree.files()) {
    if (!is_code(file.kind) || path::is_within(name, copy) || !contains(file.bytes, "thrust/")) {
      continue;
    }
    for (const Match& match : include.search_all(file.bytes)) {
      if (!match[1].empty() || contains(match[2], "detail/")) {
        return false;
      }
      is_used = is_used || !path::is_within(name, path::parent(copy));
    }
  }
  return is_used;
}

}  // namespace

std::vector<std::string> superseded_thrust_copies(const SourceTree& tree,
                                                  const PortTarget& target) {
  std::vector<std::string> copies;
  for (const auto& [name, file] : tree.files()) {
    if (target.cuda >= Version{11} && is_old_version_header(file) &&
        is_used_by_public_names(path::parent(name), tree)) {
      copies.push_back(path::parent(name));
    }
  }
  return copies;
}

Changes private_thrust(const RuleContext& context) {
  Changes changes;
  for (const std::string& copy : superseded_thrust_copies(context.tree, context.target)) {
    Change change{
        .grade = Grade::review,
        .path = path::join(copy, "version.h"),
        .message = fmt::format("this Thrust is too old for the toolkit, so the headers in "
                               "{} give way to its own; assumes that they are unmodified",
                               copy)};
    change.removed_files = library_headers_in(context.tree, copy, "thrust");
    changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace cuready::port::build
