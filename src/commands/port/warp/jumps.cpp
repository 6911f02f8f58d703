#include "commands/port/warp/jumps.hpp"

#include <algorithm>

#include "commands/port/semantic/macros.hpp"

namespace cuready::port {

Divergence Jumps::of_exits() const {
  return combine(breaks.value_or(Divergence::uniform), returns.value_or(Divergence::uniform));
}

Divergence Jumps::of_all() const {
  return combine(of_exits(), continues.value_or(Divergence::uniform));
}

void Jumps::add(const Jumps& other, Divergence decision) {
  for (const auto kind : {&Jumps::breaks, &Jumps::continues, &Jumps::returns}) {
    if (const std::optional<Divergence>& more = other.*kind) {
      this->*kind = combine((this->*kind).value_or(Divergence::uniform), combine(*more, decision));
    }
  }
}

MacroHead macro_head_of(const CodeIndex& code, const Statement& statement) {
  const Token name = statement.whole.first();
  if (name.is_any({"_Pragma", "__pragma"})) {
    return MacroHead::runs_once;
  }
  const std::vector<const Definition*> macros = nearest_definitions(code, name);
  const auto& words = expansion_words(code, name);
  const auto decisions =
      std::ranges::count_if(std::initializer_list<std::string_view>{"for", "while", "if", "else"},
                            [&](std::string_view keyword) { return words.contains(keyword); });
  const auto is_complete = [](const Definition* macro) {
    return macro->body.last().is_any({";", "}"}) || macro->body.first().is("do");
  };
  const auto is_one_head = [](const Definition* macro) {
    const Token keyword = macro->body.find_outer({"for", "while", "if"});
    return keyword.next().partner() == macro->body.last();
  };
  if (macros.empty()) {
    // A name alone before a loop, as in `UNROLL for`, stands for a pragma.
    const bool is_pragma = name.next().is_any({"for", "while", "do"});
    return is_pragma ? MacroHead::runs_once : MacroHead::unknown;
  }
  if (decisions == 0 || std::ranges::all_of(macros, is_complete)) {
    return MacroHead::runs_once;
  }
  return decisions == 1 && std::ranges::all_of(macros, is_one_head) ? MacroHead::one_decision
                                                                    : MacroHead::unknown;
}

bool is_loop_macro(const CodeIndex& code, const Statement& statement) {
  return macro_head_of(code, statement) == MacroHead::one_decision &&
         !expansion_words(code, statement.whole.first()).contains("if");
}

}  // namespace cuready::port
