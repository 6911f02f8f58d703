#include <fmt/format.h>

#include <algorithm>

#include "commands/port/rules/language/pasted_names.hpp"
#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/semantic/execution_space.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"

namespace cuready::port::rules {
namespace {

/// The old device functions have everyday names, which count only in a call from device code.
std::vector<Token> uses_in_row(const CodeIndex& code, TomlView row, std::string_view name) {
  std::vector<Token> uses = toolkit_uses(code, name);
  if (row["device"].value_or(false)) {
    std::erase_if(uses, [&](Token use) {
      const bool likely = is_device_only(code, use) && code.definitions(name).empty();
      return !use.next().is("(") || !(likely || use.file().is_blamed(use));
    });
  }
  return uses;
}

/// A wrapper in a namespace or a class may have the successor's name, and would call itself.
bool is_hidden_by_own_function(const CodeIndex& code, Token use, std::string_view successor) {
  return !use.previous().is("::") && use.file().kind() != SourceKind::c &&
         std::ranges::any_of(code.definitions(successor), [](const Definition* own) {
           return !own->is_macro() && (own->name.enclosing() || qualifier_of(own->name));
         });
}

/// Where the macro itself spells a part of what changed, the whole name becomes a macro too.
Edit rename_pasted(const PastedName& pasted, const std::string& successor) {
  if (pasted.ends_in_argument() && successor.starts_with(pasted.prefix())) {
    return replace(pasted.argument, successor.substr(pasted.prefix().size()));
  }
  return insert_lines_before(pasted.macro->whole.first(),
                             fmt::format("#define {} {}\n", pasted.name, successor));
}

}  // namespace

Changes renamed_api(const RuleContext& context) {
  static const toml::table table = embedded_toml("data/port/renamed.toml");
  const std::vector<PastedName> pasted = pasted_names(context.code);
  Changes changes;
  for (const TomlView row : toml_tables(table["renamed"])) {
    if (!row_applies(row, context.target)) {
      continue;
    }
    const std::string assumes = toml_string(row["assumes"]);
    const Grade grade = assumes.empty() ? Grade::exact : Grade::review;
    for (const auto& [key, value] : *row["names"].as_table()) {
      const std::string_view name = key.str();
      const std::string successor = toml_string(TomlView(value));
      const std::string message = fmt::format("{} is now {}{}{}", name, successor,
                                              assumes.empty() ? "" : "; assumes that ", assumes);
      for (const Token use : uses_in_row(context.code, row, name)) {
        const bool hidden = is_hidden_by_own_function(context.code, use, successor);
        changes.push_back(
            change_at(use, grade, message, {replace(use, (hidden ? "::" : "") + successor)}));
      }
      for (const PastedName& each : pasted) {
        if (each.name == name && !project_defines(context.code, name)) {
          changes.push_back(
              change_at(each.argument, grade, message, {rename_pasted(each, successor)}));
        }
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
