#include "commands/port/semantic/namespaces.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>

#include "commands/port/syntax/syntax.hpp"

namespace cuready::port {
namespace {

struct KnownNamespaces {
  std::vector<UsingDirective> directives;
  /// The aliases of each namespace.
  std::multimap<std::string_view, std::string_view> aliases;
  bool is_read = false;
};

/// The last identifier of the `a::b` that starts here.
Token last_name_of(Token first) {
  Token last = first.is("::") ? first.next() : first;
  while (last.next().is("::")) {
    last = last.next().next();
  }
  return last;
}

const KnownNamespaces& namespaces_of(const CodeIndex& code) {
  auto& known = code.memo<KnownNamespaces>();
  for (const Token keyword : known.is_read ? std::vector<Token>() : code.find("namespace")) {
    if (keyword.previous().is("using")) {
      const Token space = last_name_of(keyword.next());
      const Token stop = space.next().is(";") ? space.next().next() : space.next();
      known.directives.push_back({.space = space, .whole = {keyword.previous(), stop}});
    } else if (const Token sign = keyword.next().next(); sign.is("=")) {
      known.aliases.emplace(last_name_of(sign.next()).text(), keyword.next().text());
    }
  }
  known.is_read = true;
  return known;
}

}  // namespace

const std::vector<UsingDirective>& using_directives(const CodeIndex& code) {
  return namespaces_of(code).directives;
}

std::vector<UsingDirective> using_directives(const CodeIndex& code, std::string_view space) {
  const std::set<std::string_view> spellings = namespace_spellings(code, space);
  std::vector<UsingDirective> found;
  std::ranges::copy_if(using_directives(code), std::back_inserter(found),
                       [&](const auto& each) { return spellings.contains(each.space.text()); });
  return found;
}

bool is_brought_in(const CodeIndex& code, std::string_view space, std::string_view name) {
  return !using_directives(code, space).empty() ||
         std::ranges::any_of(code.find(name), [&](Token use) {
           return qualifier_of(use).is(space) && use.next().is(";") &&
                  operand_ending_at(use).first().previous().is("using");
         });
}

std::set<std::string_view> namespace_spellings(const CodeIndex& code, std::string_view space) {
  std::set<std::string_view> spellings{space};
  const auto [first, last] = namespaces_of(code).aliases.equal_range(space);
  std::for_each(first, last, [&](const auto& alias) { spellings.insert(alias.second); });
  return spellings;
}

}  // namespace cuready::port
