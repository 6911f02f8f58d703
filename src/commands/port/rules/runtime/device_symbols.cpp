#include "commands/port/rules/runtime/device_symbols.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "commands/port/semantic/execution_space.hpp"
#include "commands/port/syntax/declarator.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"

namespace cuready::port::rules {
namespace {

std::string_view last_component(std::string_view name) {
  const std::size_t colon = name.rfind(':');
  return colon == std::string_view::npos ? name : name.substr(colon + 1);
}

std::set<std::string_view> names_in_strings(const CodeIndex& code) {
  std::set<std::string_view> names;
  for (const CodeFile* file : code.files()) {
    for (std::uint32_t index = 0; index < file->layout().records.size(); ++index) {
      names.insert(last_component(string_content(Token(*file, index))));
    }
  }
  return names;
}

bool defines_device_variable(const CodeIndex& code, Token name) {
  const TokenSpan type = type_declared_at(name);
  return is_on_device(code, type) && !type.has("extern") && !name.next().is("(") &&
         is_at_namespace_scope(name) && !statement_start(name).is("template");
}

}  // namespace

bool declares_device_symbol(const CodeIndex& code, Token name) {
  const TokenSpan type = is_at_namespace_scope(name) ? type_declared_at(name) : TokenSpan();
  return is_on_device(code, type) || find_mark(code, type, SpaceMark::global) ||
         type.find({"texture", "surface", "CUREADY_REFERENCE", "CUREADY_EXTERN_REFERENCE"});
}

std::vector<Token> device_symbols_named(const CodeIndex& code, std::string_view name) {
  std::vector<Token> found = code.find(last_component(name));
  std::erase_if(found, [&](Token token) { return !declares_device_symbol(code, token); });
  const auto is_exact = [&](Token token) { return qualified_name(token) == name; };
  if (name != last_component(name) || std::ranges::any_of(found, is_exact)) {
    std::erase_if(found, [&](Token token) { return !is_exact(token); });
  }
  return found;
}

std::vector<Token> variables_in_strings(const CodeIndex& code, bool all) {
  const std::set<std::string_view> spelt = names_in_strings(code);
  std::vector<Token> variables;
  for (const CodeFile* file : code.files()) {
    for (const Token name : file->code()) {
      if (name.is_identifier() && (all || spelt.contains(name.text())) &&
          defines_device_variable(code, name)) {
        variables.push_back(name);
      }
    }
  }
  return variables;
}

std::vector<Edit> enter_in_table(Token variable) {
  const Token end = statement_end(variable);
  for (Token entry = end.next(); entry.is("CUREADY_NAMED"); entry = statement_end(entry).next()) {
    if (entry.next().next().is(variable.text())) {
      return {};
    }
  }
  if (!end) {
    return {};
  }
  return {insert_after(
      end, fmt::format(" CUREADY_NAMED({}, \"{}\");", variable.text(), qualified_name(variable)))};
}

}  // namespace cuready::port::rules
