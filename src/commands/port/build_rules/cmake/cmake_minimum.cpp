// CMake 4 refuses projects that ask for the behaviour of a CMake before 3.5.

#include <fmt/format.h>

#include <algorithm>

#include "commands/port/build_rules/rules.hpp"
#include "project/cmake_versions.hpp"

namespace cuready::port::build {
namespace {

/// CMake 3.4's last policy.
constexpr std::string_view last_removed_policy = "CMP0065";

bool faces_cmake_4(const RuleContext& context) {
  return context.target.cmake >= Version{4} || has_kind(context.diagnostics, kinds::cmake_too_old);
}

std::optional<Change> raise_cmake_version(const BuildStatement& statement) {
  const std::string_view newest = cmake_versions_in(statement).value().policies;
  const auto version = Version::parse(newest);
  if (!version || *version >= Version{3, 5}) {
    return std::nullopt;
  }
  return change_at(*statement.file, newest, Grade::review,
                   fmt::format("CMake 4 refuses version {}; raised to 3.5, assuming that nothing "
                               "relies on the older policies",
                               newest),
                   {replace(*statement.file, newest, "3.5")});
}

std::optional<Change> drop_old_policy(const BuildStatement& statement) {
  if (statement.words.size() != 3 || statement.words[2].text != "OLD" ||
      statement.words[1].text > last_removed_policy) {
    return std::nullopt;
  }
  return change_at(*statement.file, statement.text, Grade::review,
                   fmt::format("CMake 4 has no old behaviour for {}; set to NEW, assuming that "
                               "nothing relies on the old",
                               statement.words[1].text),
                   {replace(*statement.file, statement.words[2].text, "NEW")});
}

}  // namespace

Changes cmake_minimum(const RuleContext& context) {
  Changes changes;
  if (!faces_cmake_4(context)) {
    return changes;
  }
  for (const BuildStatement* statement : context.build.active()) {
    if ((statement->command != "cmake_minimum_required" && statement->command != "cmake_policy") ||
        statement->words.size() < 2) {
      continue;
    }
    if (auto change = cmake_versions_in(*statement) ? raise_cmake_version(*statement)
                                                    : drop_old_policy(*statement)) {
      changes.push_back(std::move(*change));
    }
  }
  return changes;
}

}  // namespace cuready::port::build
