#include "commands/port/semantic/host_code.hpp"

#include <algorithm>
#include <set>

#include "commands/port/syntax/including.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "util/text.hpp"

namespace cuready::port {
namespace {

/// Keeps a name that every program of a tree has from costing quadratic time.
constexpr std::size_t most_declaring_files = 64;

/// A macro from outside the tree, or from the build, shows only by its spelling.
bool may_be_unknown_macro(std::string_view name) {
  return name.size() > 2 && (to_upper(name) == name || name.starts_with("__"));
}

bool may_mark_device(const CodeIndex& code, TokenSpan specifiers) {
  std::vector<TokenSpan> pending{specifiers};
  std::set<std::string_view> seen;
  while (!pending.empty()) {
    const TokenSpan tokens = pending.back();
    pending.pop_back();
    for (const Token token : tokens) {
      if (!token.is_identifier() || !seen.insert(token.text()).second) {
        continue;
      }
      const auto definitions = code.definitions(token.text());
      if (token.is_any({"__device__", "__global__", "constexpr"}) ||
          (std::ranges::none_of(definitions, &Definition::is_macro) &&
           may_be_unknown_macro(token.text()))) {
        return true;
      }
      for (const Definition* definition : definitions) {
        pending.push_back(definition->is_macro() ? definition->body : TokenSpan());
      }
    }
  }
  return false;
}

bool opens_statements(Token brace) {
  const Token before = brace.previous();
  return before.is(")") ? before.partner().previous().is_any({"if", "for", "while", "switch"})
                        : before.is_any({"else", "do", "try", ";", "{", "}", ":"});
}

/// nvcc lets a definition leave out the marks that its declaration has.
bool is_marked_elsewhere(const CodeIndex& code, const Definition& function) {
  const CodeFile& own = function.name.file();
  const std::string_view name = function.name.text();
  const auto is_marked_declaration = [&](Token other) {
    return other.next().is("(") && other.file().definition_at(other) == nullptr &&
           arguments(other.next()).size() == arguments(function.parameters).size() &&
           may_mark_device(code, {statement_start(other), other});
  };
  const auto files = code.files_with(name);
  return std::ranges::any_of(
      files.first(std::min(files.size(), most_declaring_files)), [&](const CodeFile* file) {
        return std::ranges::any_of(file->find(name), is_marked_declaration) &&
               is_or_includes(code, own, *file);
      });
}

}  // namespace

bool is_surely_host_code(const CodeIndex& code, Token token) {
  if (token.in_directive()) {
    return false;
  }
  const Definition* function = token.file().definition_at(token);
  if (function == nullptr) {
    return !may_mark_device(code, {statement_start(token), token});
  }
  for (Token opener = token.enclosing(); function->body.holds(opener);
       opener = opener.enclosing()) {
    if (opener.is("{") && !opens_statements(opener)) {
      return false;
    }
  }
  const bool knows_its_thread =
      token.file().mentions("threadIdx") && function->body.has("threadIdx");
  // The name counts too, since `DECLARE_KERNEL(sum)(...)` is read as a function DECLARE_KERNEL.
  return !knows_its_thread &&
         !may_mark_device(code, {function->whole.first(), function->name.next()}) &&
         !is_marked_elsewhere(code, *function);
}

}  // namespace cuready::port
