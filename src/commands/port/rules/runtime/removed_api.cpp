#include <fmt/format.h>

#include <set>

#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {
namespace {

/// A `*` in a name stands for any text.
std::vector<Token> uses_matching(const CodeIndex& code, std::string_view pattern) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) {
    return toolkit_uses(code, pattern);
  }
  NameSet names;
  for (const std::string_view name : code.identifiers(pattern.substr(0, star))) {
    if (matches_wildcard(pattern, name)) {
      names.insert(name);
    }
  }
  return uses_of(code, names);
}

}  // namespace

Changes removed_api(const RuleContext& context) {
  static const toml::table table = embedded_toml("data/port/removed.toml");
  Changes changes;
  for (const TomlView row : toml_tables(table["removed"])) {
    if (!row_applies(row, context.target)) {
      continue;
    }
    const std::string space = toml_string(row["namespace"]);
    std::set<const CodeFile*> told;
    for (const std::string& name : toml_strings(row["names"])) {
      for (const Token use : space.empty() ? uses_matching(context.code, name)
                                           : qualified_uses(context.code, space, name)) {
        if (told.insert(&use.file()).second) {
          changes.push_back(change_at(use, Grade::manual,
                                      fmt::format("{} is gone from {} and later: {}", use.text(),
                                                  row_release(row), toml_string(row["advice"]))));
        }
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
