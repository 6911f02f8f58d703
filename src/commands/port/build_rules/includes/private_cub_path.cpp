// An include path to a private copy of CUB, which the toolkit's Thrust then refuses to work with.

#include <algorithm>

#include "commands/port/build_rules/includes/private_cub.hpp"
#include "commands/port/build_rules/rules.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

/// The names of the folders that are a CUB release which must give way: `NAME/cub/cub.cuh`, with
/// cub in NAME.
std::vector<std::string> refused_releases(const RuleContext& context) {
  std::vector<std::string> names;
  for (const std::string& copy : cub_copies(context.tree)) {
    const std::string name(path::file_name(path::parent(copy)));
    if (contains(to_lower(name), "cub") &&
        (is_set_aside(copy, context.tree) || is_cub_refused(context.diagnostics))) {
      names.push_back(name);
    }
  }
  return names;
}

/// A variable with one folder is left, since it may be used in other ways: it goes at each use.
bool lists_include_folders(const BuildStatement& statement) {
  return statement.command.ends_with("include_directories") ||
         (statement.words.size() > 1 && contains(to_lower(statement.variable), "inc"));
}

}  // namespace

Changes private_cub_path(const RuleContext& context) {
  const std::vector<std::string> releases = refused_releases(context);
  if (releases.empty()) {
    return {};
  }
  const auto is_release = [&](const std::string& value) {
    const std::string folder = path::normalise(value.substr(value.starts_with("-I") ? 2 : 0));
    return std::ranges::count(releases, path::file_name(folder)) > 0;
  };
  Changes changes;
  for (const BuildStatement* statement : context.build.active()) {
    const BuildFile& file = *statement->file;
    const bool lists_folders = lists_include_folders(*statement);
    for (const Word& word : statement->words) {
      const bool follows_option =
          &word != statement->words.data() && std::prev(&word)->text == "-I";
      if (!follows_option && !word.text.starts_with("-I") && !lists_folders) {
        continue;
      }
      const std::vector<std::string> values = context.build.expand(file, word.text);
      if (!values.empty() && std::ranges::all_of(values, is_release)) {
        const WordRun run{follows_option ? std::prev(&word) : &word, &word};
        changes.push_back(change_at(file, word.text, Grade::review,
                                    "Thrust refuses this copy of CUB; now the toolkit's, assuming "
                                    "that the copy is unmodified",
                                    remove_words(file, std::vector{run})));
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::build
