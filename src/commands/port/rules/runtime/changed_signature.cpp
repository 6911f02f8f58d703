#include <fmt/format.h>

#include <algorithm>

#include "commands/port/rules/language/pasted_names.hpp"
#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/shim/supply.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {
namespace {

/// The new forms of the managed-memory calls can have as many arguments as the old.
bool may_pass_a_location(Token call) {
  const CodeFile& file = call.file();
  return TokenSpan::inside(call.next()).has("{") ||
         ((file.mentions("cudaMemLocation") || file.mentions("CUmemLocation")) &&
          !file.is_blamed(call));
}

/// No wrapper's name can be pasted, so such a call gets its new arguments in place.
Change add_arguments(std::string_view name, Token call, const std::vector<TokenSpan>& given,
                     TomlView row) {
  const std::string assumes = toml_string(row["assumes"]);
  Change change = change_at(call, assumes.empty() ? Grade::exact : Grade::review,
                            fmt::format("{} changed the arguments of {}{}{}", row_release(row),
                                        name, assumes.empty() ? "" : "; assumes that ", assumes));
  const bool wraps = row["wrap"].value_or(false);
  if (wraps && call.is(name)) {
    change.edits.push_back(insert_before(call, "cuready_"));
  } else if (wraps && !row["pasted"]) {
    change.grade = Grade::manual;
    change.message += "; a macro pastes the name together, so write the call out and port again";
    return change;
  } else if (wraps) {
    row = row["pasted"];
  }
  const std::string text = toml_string(row["insert"]);
  const std::size_t position = row["before"].value_or(given.size());
  if (!text.empty()) {
    change.edits.push_back(position < given.size()
                               ? insert_before(given[position].first(), text + " ")
                               : insert_after(given.back().last(), ", " + text));
  }
  return change;
}

}  // namespace

Changes changed_signature(const RuleContext& context) {
  static const toml::table table = embedded_toml("data/port/signatures.toml");
  static const Shim driver("cuready_driver.h");
  const std::vector<PastedName> pasted = pasted_names(context.code);
  Changes changes;
  for (const TomlView row : toml_tables(table["changed"])) {
    if (!row_applies(row, context.target)) {
      continue;
    }
    for (const std::string& name : toml_strings(row["names"])) {
      for (const Token call : calls_of(context.code, pasted, name)) {
        const std::vector<TokenSpan> given = arguments(call_opener(call));
        const bool done = contains(TokenSpan::inside(call_opener(call)).text(), "CUREADY_NO_");
        if (given.size() == row["arguments"].value_or(std::size_t{0}) && !done &&
            !(row["location"].value_or(false) && may_pass_a_location(call))) {
          changes.push_back(add_arguments(name, call, given, row));
        }
      }
    }
  }
  append(changes, supply_runtime_shim(context, {"cuready_cudaMemPrefetchAsync",
                                                "cuready_cudaMemAdvise", "CUREADY_NO_EDGE_DATA"}));
  append(changes,
         supply_shim(context, driver, uses_of(context.code, driver.names(context.target.cuda)),
                     Grade::exact, "includes cuready_driver.h"));
  return changes;
}

}  // namespace cuready::port::rules
