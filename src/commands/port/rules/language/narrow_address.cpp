// Inline PTX with a 32-bit address of global memory, which ptxas now refuses for every GPU.

#include "commands/port/rules/rules.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "commands/port/syntax/edits.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {
namespace {

/// The constraint of the operand with this number, such as `"r"`; otherwise false.
Token constraint_of(TokenSpan assembly, std::size_t number) {
  for (Token token = assembly.find_outer({":", "::"}); token && assembly.holds(token);
       token = token.skip()) {
    if (token.kind() == TokenKind::string && token.next().is("(") && number-- == 0) {
      return token;
    }
  }
  return {};
}

void widen_addresses(Token keyword, Changes& changes) {
  static const Regex access(R"(\b(prefetch|ld|st|atom|red)\.global\b[^;\[]*\[%(\d+)\])");
  const Token opener = keyword.next().is_identifier() ? keyword.next().next() : keyword.next();
  const TokenSpan assembly = opener.is("(") ? TokenSpan::inside(opener) : TokenSpan();
  for (const Match& match : access.search_all(assembly.text())) {
    const Token constraint =
        constraint_of(assembly, parse_integer<std::size_t>(match[2]).value_or(0));
    if (!constraint.is("\"r\"")) {
      continue;
    }
    if (match[1] != "prefetch") {
      changes.push_back(change_at(constraint, Grade::manual,
                                  "an address has 64 bits; pass the pointer itself, with \"l\""));
      continue;
    }
    changes.push_back(change_at(
        constraint, Grade::exact, "an address has 64 bits, and no prefetch changes a result",
        {replace(TokenSpan(constraint, constraint.next().next()), "\"l\"((unsigned long long)("),
         insert_before(constraint.next().partner(), ")")}));
  }
}

}  // namespace

Changes narrow_address(const RuleContext& context) {
  Changes changes;
  if (context.target.cuda < Version{12}) {
    return changes;
  }
  for (const CodeFile* file : context.code.files()) {
    // Such a file has a branch for 32-bit builds, which is not compiled.
    if (file->mentions("__LP64__") || file->mentions("__x86_64__") || file->mentions("_WIN64")) {
      continue;
    }
    for (const std::string_view spelling : {"asm", "__asm", "__asm__"}) {
      for (const Token keyword : file->find(spelling)) {
        widen_addresses(keyword, changes);
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
