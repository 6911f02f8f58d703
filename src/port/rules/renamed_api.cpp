#include <fmt/format.h>

#include <algorithm>

#include "port/code/edits.hpp"
#include "port/code/syntax.hpp"
#include "port/rules/rules.hpp"
#include "port/rules/toolkit_names.hpp"

namespace cuready::port::rules {
namespace {

/// The first token of a macro's argument, and the text that the macro pastes in front of it.
struct PastedName {
  std::string_view prefix;
  Token tail;
};

void add_pasted_arguments(const CodeIndex& code, const Definition& macro, Token prefix,
                          std::vector<PastedName>& names) {
  const std::vector<Token> parameters = macro.parameter_names();
  const auto pasted = std::ranges::find(parameters, prefix.next().next().text(), &Token::text);
  const auto position = static_cast<std::size_t>(pasted - parameters.begin());
  if (pasted == parameters.end()) {
    return;
  }
  for (const Token use : code.find(macro.name.text())) {
    const std::vector<Span> given = arguments(call_opener(use));
    if (position < given.size() && !is_declared_here(use)) {
      names.push_back({prefix.text(), given[position].first()});
    }
  }
}

/// `CALL(ThreadExit())`, after `#define CALL(what) cuda##what`.
std::vector<PastedName> pasted_names(const CodeIndex& code) {
  std::vector<PastedName> names;
  for (const std::string_view library : {"cuda", "cudaThread", "cublas", "cusparse", "cu"}) {
    for (const Token prefix : code.find(library)) {
      const Definition* macro = prefix.file().definition_at(prefix);
      if (prefix.next().is("##") && macro != nullptr) {
        add_pasted_arguments(code, *macro, prefix, names);
      }
    }
  }
  return names;
}

/// The old device functions have everyday names, which count only in a call from device code.
std::vector<Token> uses_in_row(const CodeIndex& code, TomlView row, std::string_view name) {
  std::vector<Token> uses = toolkit_uses(code, name);
  if (row["device"].value_or(false)) {
    std::erase_if(uses, [&](Token use) {
      const bool likely = is_device_only(use) && code.definitions(name).empty();
      return !use.next().is("(") || !(likely || use.file().is_blamed(use));
    });
  }
  return uses;
}

}  // namespace

Changes renamed_api(const Context& context) {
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
        changes.push_back(change_at(use, grade, message, {replace(use, successor)}));
      }
      for (const auto& [prefix, tail] : pasted) {
        if (name.starts_with(prefix) && tail.is(name.substr(prefix.size())) &&
            successor.starts_with(prefix)) {
          changes.push_back(
              change_at(tail, grade, message, {replace(tail, successor.substr(prefix.size()))}));
        }
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
