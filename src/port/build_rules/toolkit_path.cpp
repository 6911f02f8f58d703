// The path of a toolkit that is absent, or that is not the target's.

#include <fmt/format.h>

#include <algorithm>

#include "port/build_rules/places.hpp"
#include "port/build_rules/rules.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

constexpr std::string_view conventional_root = "/usr/local/cuda";

bool is_other_version(std::string_view text, const Version& cuda) {
  const auto version = Version::parse(text);
  return version && !cuda.release().is_within(version->first(2));
}

bool is_stale_toolkit(const ToolkitMention& mention, const BuildFile& file,
                      const Context& context) {
  const Target& target = context.target;
  const std::vector<std::string> versions = context.build.expand(file, mention.version);
  if (std::ranges::any_of(versions,
                          [&](const auto& text) { return is_other_version(text, target.cuda); })) {
    return true;
  }
  // This machine says nothing about where another has a toolkit that is not installed here.
  return target.toolkit_root && !contains(mention.root, "$") &&
         target.absent.contains(mention.root);
}

/// CMake's find commands pass over a folder that is not there.
bool is_only_a_hint(const Statement& statement) {
  return statement.command.starts_with("find_") || contains(statement.text, "$(wildcard");
}

/// A Makefile's `CUDA_DIR = path` becomes `CUDA_DIR ?= path`, which the environment can override.
bool can_yield_to_environment(const Statement& statement, const ToolkitMention& mention,
                              const BuildIndex& index) {
  return statement.file->language() == FileKind::make &&
         (statement.sign == "=" || statement.sign == ":=") && statement.words.size() == 1 &&
         statement.words[0].text.size() <= mention.root.size() + 1 &&
         contains(statement.variable, "CUDA") && statement.variable != "CUDA" &&
         index.settings(*statement.file, statement.variable).size() == 1;
}

}  // namespace

Changes toolkit_path(const Context& context) {
  const std::string root = context.target.toolkit_root.value_or(std::string(conventional_root));
  Changes changes;
  for (const Statement* statement : context.build.active()) {
    const BuildFile& file = *statement->file;
    for (const Word& word : statement->words) {
      for (const ToolkitMention& mention : toolkits_in(*statement, word)) {
        if (mention.root == root || !is_stale_toolkit(mention, file, context) ||
            is_only_a_hint(*statement) || is_tested_for(file, mention.root)) {
          continue;
        }
        Change change = change_at(file, mention.root, Grade::exact,
                                  fmt::format("{} is not where CUDA {} is; now {}", mention.root,
                                              context.target.cuda.release().text(), root),
                                  {replace(file, mention.root, root)});
        if (can_yield_to_environment(*statement, mention, context.build)) {
          change.edits.push_back(replace(file, statement->sign, "?="));
        }
        if (root.find_first_of(" \t\n\"'`$#;&|()<>\\") != std::string::npos) {
          change = change_at(file, mention.root, Grade::manual,
                             fmt::format("{} is not the toolkit, and build tools cannot be trusted "
                                         "with the path {}; link it from a plain one",
                                         mention.root, root));
        }
        changes.push_back(std::move(change));
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::build
