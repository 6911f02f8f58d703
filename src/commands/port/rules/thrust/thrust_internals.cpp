// Parts of Thrust that went when the standard library's took their place, and its earliest names.

#include <fmt/format.h>

#include <algorithm>

#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "util/lists.hpp"
#include "util/toml.hpp"

namespace cuready::port::rules {
namespace {

/// Spelt out in full, from `thrust` on.
void rename_qualified(const RuleContext& context, Changes& changes) {
  static const toml::table table = embedded_toml("data/port/thrust.toml");
  for (const TomlView row : toml_tables(table["moved"])) {
    const std::string from = toml_string(row["from"]);
    const std::string to = toml_string(row["to"]);
    for (const std::string& name : row_applies(row, context.target) ? toml_strings(row["names"])
                                                                    : std::vector<std::string>()) {
      const std::string successor = fmt::format("{}::{}", to, row["as"].value_or(name));
      for (const Token use : context.code.find(name)) {
        const TokenSpan spelling = operand_ending_at(use);
        if (spelling.compact() == fmt::format("{}::{}", from, name)) {
          changes.push_back(change_at(use, Grade::exact,
                                      fmt::format("{}::{} is now {}", from, name, successor),
                                      {replace(spelling, successor)}));
        }
      }
    }
  }
}

/// A tuple once had ten types, of which the unused were `null_type`.
void drop_tuple_padding(const CodeIndex& code, Changes& changes) {
  const auto is_padding = [](TokenSpan type) { return type.compact() == "thrust::null_type"; };
  for (const Token tuple : code.mentions("null_type") ? code.find("tuple") : std::vector<Token>()) {
    const Token end = after_angles(tuple.next()).previous();
    const std::vector<TokenSpan> types = split_typed_list({tuple.next().next(), end});
    const auto first = std::ranges::find_if(types, is_padding);
    if (first != types.begin() && first != types.end() &&
        std::all_of(first, types.end(), is_padding)) {
      changes.push_back(change_at(tuple, Grade::exact,
                                  "thrust::null_type is gone, and a tuple needs no padding",
                                  {replace(TokenSpan(first->first().previous(), end), "")}));
    }
  }
}

/// `t.get<0>()` becomes `thrust::get<0>(t)`. Other classes have such a member too, so only the
/// lines that a compiler names are touched.
void free_tuple_getters(const Diagnostic& diagnostic, const CodeFile& file, Changes& changes) {
  if (diagnostic.kind != kinds::no_member || diagnostic.name != "get" ||
      !has(diagnostic.quoted, "tuple")) {
    return;
  }
  for (const Token name : file.code_on_line(diagnostic.line)) {
    const Token dot = name.previous().is("template") ? name.previous().previous() : name.previous();
    const Token opener = name.is("get") && name.next().is("<") ? call_opener(name) : Token();
    if (!opener || !opener.next().is(")") || !dot.is_any({".", "->"})) {
      continue;
    }
    const TokenSpan tuple = operand_ending_at(dot.previous());
    changes.push_back(
        change_at(name, Grade::exact, "a tuple of Thrust's no longer has get as a member",
                  {replace(TokenSpan(tuple.first(), opener.skip()),
                           fmt::format("thrust::{}({}{})", TokenSpan(name, opener).text(),
                                       dot.is(".") ? "" : "*", tuple.text()))}));
  }
}

}  // namespace

Changes thrust_internals(const RuleContext& context) {
  Changes changes;
  const bool is_private_copy = std::ranges::any_of(context.tree.files(), [](const auto& entry) {
    return entry.first.ends_with("thrust/version.h");
  });
  if (!context.code.mentions("thrust") || is_private_copy) {
    return changes;
  }
  rename_qualified(context, changes);
  if (context.target.cuda >= Version{13}) {
    drop_tuple_padding(context.code, changes);
  }
  for (const Diagnostic& diagnostic : context.diagnostics) {
    if (const CodeFile* file = context.code.file(diagnostic.path)) {
      free_tuple_getters(diagnostic, *file, changes);
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
