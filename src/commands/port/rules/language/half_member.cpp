// The member `x` that held a half's bits before CUDA 9.

#include <fmt/format.h>

#include <algorithm>

#include "commands/port/rules/rules.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "commands/port/semantic/typed_member.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {
namespace {

/// The dots on the line that may be meant. Of several, those that follow a declared half.
std::vector<Token> dots_before_bits(TokenSpan line, const CodeIndex& code) {
  std::vector<Token> dots;
  std::ranges::copy_if(line, std::back_inserter(dots), [](Token dot) {
    return dot.is_any({".", "->"}) && dot.next().is("x") &&
           !dot.previous().is_any({"threadIdx", "blockIdx", "blockDim", "gridDim"});
  });
  if (dots.size() > 1) {
    const TypedMembers halves(code, {"half", "__half"});
    std::erase_if(dots, [&](Token dot) {
      return halves.owner_of(dot.next()) != TypedMembers::Owner::toolkit;
    });
  }
  return dots;
}

bool follows_volatile(Token name) {
  for (Token token = name.previous(); token && !token.is_any({",", ";", "(", "{", "}"});
       token = token.previous()) {
    if (token.is("volatile")) {
      return true;
    }
  }
  return false;
}

/// Whether a name in it may be declared volatile, in its own function or outside all of them.
bool may_be_volatile(TokenSpan half, const CodeIndex& code) {
  const Definition* own = half.first().file().definition_at(half.first());
  const auto declares_volatile = [&](Token name) {
    const Definition* around = name.file().definition_at(name);
    return (around == nullptr || around == own) && follows_volatile(name);
  };
  return std::ranges::any_of(half, [&](Token name) {
    return name.is_identifier() && std::ranges::any_of(code.find(name.text()), declares_volatile);
  });
}

}  // namespace

Changes half_member(const RuleContext& context) {
  Changes changes;
  for (const Diagnostic& diagnostic : context.diagnostics) {
    const CodeFile* file = context.code.file(diagnostic.path);
    if (file == nullptr || diagnostic.kind != kinds::no_member || diagnostic.name != "x" ||
        !diagnostic.owner.ends_with("half")) {
      continue;
    }
    const TokenSpan line = file->code_on_line(diagnostic.line);
    if (line.has("__half_raw") || contains(line.text(), "unsigned short*)")) {
      continue;
    }
    for (const Token dot : dots_before_bits(line, context.code)) {
      const TokenSpan half = operand_ending_at(dot.previous());
      const bool is_result =
          dot.is(".") && half.last().is(")") && half.last().partner() != half.first();
      std::string bits = is_result
                             ? fmt::format("__half_raw({}).x", half.text())
                             : fmt::format("(*({}unsigned short*){}{})",
                                           may_be_volatile(half, context.code) ? "volatile " : "",
                                           dot.is(".") ? "&" : "", half.text());
      changes.push_back(
          change_at(dot, Grade::exact, "a half no longer has its bits in a member x",
                    {replace(TokenSpan(half.first(), dot.next().next()), std::move(bits))}));
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
