// The path of a toolkit that is absent, or that is not the target's.

#include <fmt/format.h>

#include <algorithm>

#include "commands/port/build_rules/places.hpp"
#include "commands/port/build_rules/rules.hpp"
#include "project/build_files/tools.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

constexpr std::string_view conventional_root = "/usr/local/cuda";

bool is_other_version(std::string_view text, const Version& cuda) {
  const auto version = Version::parse(text);
  return version && !cuda.release().is_within(version->first(2));
}

bool is_stale_toolkit(const ToolkitMention& mention, const BuildFile& file,
                      const RuleContext& context) {
  const PortTarget& target = context.target;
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
bool is_only_a_hint(const BuildStatement& statement) {
  return statement.command.starts_with("find_") || contains(statement.text, "$(wildcard");
}

/// `ln -s /usr/local/cuda-6.5 /usr/local/cuda` would come to link the toolkit to itself.
bool links_a_toolkit(const BuildStatement& statement, std::string_view root) {
  return statement.has_word("ln") && statement.words.back().text == root;
}

/// A Makefile's `CUDA_DIR = path` becomes `CUDA_DIR ?= path`, which the environment can override.
bool can_yield_to_environment(const BuildStatement& statement, const ToolkitMention& mention,
                              const BuildIndex& index) {
  return statement.file->language() == SourceKind::make &&
         (statement.sign == "=" || statement.sign == ":=") && statement.words.size() == 1 &&
         statement.words[0].text.size() <= mention.root.size() + 1 &&
         contains(statement.variable, "CUDA") && statement.variable != "CUDA" &&
         index.settings(*statement.file, statement.variable).size() == 1;
}

/// The variable of the same Makefile that was given this path earlier, as a reference, or nothing.
std::string variable_holding(const ToolkitMention& mention, const BuildStatement& statement,
                             const BuildIndex& index) {
  for (const BuildStatement& earlier : std::span(statement.file->statements().data(), &statement)) {
    if (earlier.file->language() == SourceKind::make && earlier.role == StatementRole::assignment &&
        earlier.depth == 0 && earlier.words.size() == 1 && earlier.words[0].text == mention.root &&
        index.settings(*earlier.file, earlier.variable).size() == 1) {
      return fmt::format("$({})", earlier.variable);
    }
  }
  return {};
}

/// These do nvcc no harm, whereas one toolkit's folders would break a build with any other.
bool is_absent_search_path(const ToolkitMention& mention, const Word& word,
                           const PortTarget& target) {
  return (word.text.starts_with("-I") || word.text.starts_with("-L")) &&
         target.absent.contains(mention.root);
}

/// Make keeps the blanks between a value and its comment, which would split `$(ROOT)/include`.
std::string_view blanks_kept_after(const ToolkitMention& mention, const BuildStatement& statement) {
  static const Regex blanks(R"(\A/?([ \t]+)(?=[#\r\n]))");
  const BuildFile& file = *statement.file;
  const auto match =
      blanks.search(file.bytes().substr(file.offset_of(mention.root) + mention.root.size()));
  const bool is_value = file.language() == SourceKind::make &&
                        statement.role == StatementRole::assignment && statement.words.size() == 1;
  const bool is_prefix = contains(file.bytes(), fmt::format("$({})/", statement.variable));
  return match && is_value && is_prefix ? (*match)[1] : std::string_view();
}

Change repoint(const ToolkitMention& mention, const BuildStatement& statement,
               const std::string& root, const RuleContext& context) {
  const BuildFile& file = *statement.file;
  if (root.find_first_of(" \t\n\"'`$#;&|()<>\\") != std::string::npos) {
    return change_at(
        file, mention.root, Grade::manual,
        fmt::format("{} is not the toolkit, and build tools cannot be trusted with the "
                    "path {}; link it from a plain one",
                    mention.root, root));
  }
  std::vector<Edit> edits = {replace(file, mention.root, root)};
  if (const std::string_view blanks = blanks_kept_after(mention, statement); !blanks.empty()) {
    edits.push_back(replace(file, blanks, ""));
  }
  if (can_yield_to_environment(statement, mention, context.build)) {
    edits.push_back(replace(file, statement.sign, "?="));
  }
  return change_at(file, mention.root, Grade::exact,
                   fmt::format("{} is not where CUDA {} is; now {}", mention.root,
                               context.target.cuda.release().text(), root),
                   edits);
}

}  // namespace

Changes toolkit_path(const RuleContext& context) {
  const std::string root = context.target.toolkit_root.value_or(std::string(conventional_root));
  const auto for_nvcc = statements_feeding(context.build, Tool::nvcc);
  const auto for_host = statements_feeding(context.build, Tool::host_compiler);
  Changes changes;
  for (const BuildStatement* statement : context.build.active()) {
    const BuildFile& file = *statement->file;
    const bool is_for_nvcc_alone = for_nvcc.contains(statement) && !for_host.contains(statement);
    for (const Word& word : statement->words) {
      for (const ToolkitMention& mention : toolkits_in(*statement, word)) {
        if (mention.root == root || !is_stale_toolkit(mention, file, context) ||
            is_only_a_hint(*statement) || links_a_toolkit(*statement, root) ||
            is_tested_for(file, mention.root)) {
          continue;
        }
        if (const auto variable = variable_holding(mention, *statement, context.build);
            !variable.empty()) {
          changes.push_back(
              change_at(file, mention.root, Grade::exact,
                        fmt::format("{} is stale; now follows {}", mention.root, variable),
                        {replace(file, mention.root, variable)}));
        } else if (!is_for_nvcc_alone || !is_absent_search_path(mention, word, context.target)) {
          changes.push_back(repoint(mention, *statement, root, context));
        }
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::build
