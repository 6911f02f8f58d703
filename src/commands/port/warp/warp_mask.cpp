#include "commands/port/warp/warp_mask.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands/port/syntax/code_file.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "util/text.hpp"

namespace cuready::port {
namespace {

constexpr std::string_view mask_variable = "lanes_in_";

/// Whether evaluating it twice gives the same answer: it reads no memory and calls nothing. In a
/// macro, a name may stand for anything.
bool is_repeatable(TokenSpan condition) {
  return !condition.first().in_directive() && std::ranges::none_of(condition, [](Token token) {
    const Token before = token.previous();
    const bool after_operand = before.is_identifier() || before.kind() == TokenKind::number;
    return is_assignment(token) || token.is_any({"[", "->", "++", "--"}) ||
           (token.is("*") && !after_operand && !before.is(")")) ||
           (token.is_identifier() && call_opener(token));
  });
}

/// Empty unless it is a plain expression.
TokenSpan condition_of(const Statement& statement) {
  const std::vector<TokenSpan> clauses = statement.head.split(";");
  const bool counted = statement.whole.first().is("for");
  const TokenSpan test =
      clauses.size() == (counted ? 3U : 1U) ? clauses[counted ? 1 : 0] : TokenSpan();
  const bool declares = test.first().is_identifier() && test.first().next().is_identifier();
  return declares || test.find_outer({","}) || test.crosses_branches() ? TokenSpan() : test;
}

std::string_view without_number(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

/// A variable of this kind among those that an earlier pass declared for the statement.
Token existing_variable(Token keyword, std::string_view kind) {
  while (keyword.previous().is(";")) {
    const TokenSpan earlier(statement_start(keyword.previous()), keyword);
    const Token name = earlier.find_outer({"="}).previous();
    if (!name.text().starts_with(mask_variable)) {
      break;
    }
    if (without_number(name.text()) == kind) {
      return name;
    }
    keyword = earlier.first();
  }
  return {};
}

/// A `case` may not jump past a declaration.
bool can_hold_declarations(const Statement& parent) {
  return parent.kind == Statement::Kind::block &&
         !parent.whole.first().previous().partner().previous().is("switch");
}

/// A macro's variable must not hide that of its caller.
std::string new_variable(Token sign, std::string_view kind) {
  const Definition& around = *sign.file().definition_at(sign);
  const auto is_like = [&](Token token) {
    return sign.is_identifier() ? token.is(sign.text()) : token.is_any({"?", "&&", "||"});
  };
  return fmt::format("{}{}{}{}", mask_variable,
                     around.is_macro() ? std::string(around.name.text()) + "_" : "", kind,
                     std::ranges::count_if(TokenSpan(around.body.first(), sign), is_like) + 1);
}

/// The lanes in the variable, or the others that arrived with them.
std::string lanes_on_one_side(const WarpMask& arriving, const std::string& name, bool otherwise) {
  if (!otherwise) {
    return name;
  }
  return arriving.is_full() ? "~" + name : fmt::format("({} & ~{})", arriving.expression, name);
}

std::string vote_on(TokenSpan test, const std::string& name, const std::string& arriving) {
  const bool boolean =
      test.find_outer({"<", "<=", ">", ">=", "==", "!=", "&&", "||"}) && !test.has("?");
  return fmt::format("const unsigned {} = __ballot_sync({}, {});", name, arriving,
                     boolean ? test.one_line() : "!!(" + test.one_line() + ")");
}

void narrow_at(TokenSpan test, const std::string& name, std::vector<Edit>& edits) {
  edits.push_back(insert_before(test.first(), fmt::format("cuready_narrow({}, ", name)));
  edits.push_back(insert_after(test.last(), ")"));
}

void declare_before(const Statement& statement, const Statement& parent, const std::string& name,
                    const std::string& declaration, std::vector<Edit>& edits) {
  const bool in_block = can_hold_declarations(parent);
  const Token keyword = statement.whole.first();
  const Token before = keyword.previous();
  const std::string gap = gap_before(keyword);
  const std::string text = in_block ? declaration : "{ " + declaration;
  const std::string_view between =
      keyword.file().bytes().substr(before.end(), keyword.begin() - before.end());
  // A `#pragma unroll` must stay next to its loop.
  const bool pragma = contains(between, "pragma") && before.branch() == keyword.branch();
  edits.push_back(pragma ? insert_after(before, gap + text) : insert_before(keyword, text + gap));
  if (!in_block) {
    edits.push_back(insert_after(statement.whole.last(), fmt::format(" }} /* {} */", name)));
  }
}

/// Makes the fork's conditions keep the variable up to date, and gives its declaration.
std::string add_votes(const Fork& fork, const std::string& name, const std::string& arriving,
                      std::vector<Edit>& edits) {
  const TokenSpan test = condition_of(*fork.statement);
  if (fork.statement->kind == Statement::Kind::branch && fork.condition_differs &&
      is_repeatable(test)) {
    return vote_on(test, name, arriving);
  }
  if (fork.condition_differs) {
    narrow_at(test, name, edits);
  }
  for (const Exit& exit : fork.exits) {
    const TokenSpan head = exit.branch->head;
    if (exit.is_else) {
      narrow_at(head, name, edits);
    } else {
      edits.push_back(insert_before(head.first(), fmt::format("!cuready_narrow({}, !(", name)));
      edits.push_back(insert_after(head.last(), "))"));
    }
  }
  return fmt::format("unsigned {} = {};", name, arriving);
}

}  // namespace

WarpMask WarpMask::full() {
  return {.expression = "0xffffffff"};
}

Grade WarpMask::grade() const {
  if (is_unknown()) {
    return Grade::manual;
  }
  return assumption.empty() ? Grade::exact : Grade::review;
}

std::string WarpMask::barrier() const {
  return fmt::format("__syncwarp({});", is_full() ? "" : expression);
}

std::string WarpMask::explain(std::string_view summary) const {
  if (is_unknown()) {
    return fmt::format(
        "{}, once you write the mask of the lanes that take part; the code does not show it, and "
        "__activemask() may leave some out",
        summary);
  }
  return assumption.empty() ? std::string(summary)
                            : fmt::format("{}; assumes that {}", summary, assumption);
}

bool WarpMask::narrow(const Fork& fork) {
  const Token keyword = fork.statement->whole.first();
  const bool has_room = (!keyword.in_directive() || keyword.enclosing().is("{")) &&
                        (!fork.is_passed || can_hold_declarations(*fork.parent));
  const auto lacks_condition = [](const Exit& exit) { return condition_of(*exit.branch).empty(); };
  if ((fork.condition_differs && condition_of(*fork.statement).empty()) ||
      std::ranges::any_of(fork.exits, lacks_condition) || !has_room ||
      keyword.next().is("constexpr") || keyword.branch() != fork.statement->whole.last().branch()) {
    return false;
  }
  const bool has_only_exits = fork.is_passed && !fork.condition_differs;
  std::string name = new_variable(keyword, has_only_exits ? "rest" : keyword.text());
  if (const Token existing = existing_variable(keyword, without_number(name))) {
    name = existing.text();
  } else {
    const std::string declaration = add_votes(fork, name, expression, edits);
    declare_before(*fork.statement, *fork.parent, name, declaration, edits);
  }
  expression = lanes_on_one_side(*this, name, fork.otherwise);
  return true;
}

bool WarpMask::narrow(const ExpressionFork& fork, const Statement& parent,
                      const Statement& statement) {
  const TokenSpan whole = statement.whole;
  // The whole condition of an `if` may get a vote of its own, which would start at the same byte.
  const bool opens_branch = statement.kind == Statement::Kind::branch &&
                            fork.test.first() == statement.head.first() && is_repeatable(fork.test);
  const bool is_plain = statement.kind == Statement::Kind::simple && whole.last().is(";") &&
                        !whole.has("{") && !whole.crosses_branches();
  if ((!opens_branch && !is_plain) || whole.first().in_directive() || fork.test.empty()) {
    return false;
  }
  const std::string name = new_variable(fork.test.stop(), "test");
  if (is_plain) {
    narrow_at(fork.test, name, edits);
  }
  declare_before(statement, parent, name,
                 is_plain ? fmt::format("unsigned {} = {};", name, expression)
                          : vote_on(fork.test, name, expression),
                 edits);
  expression = lanes_on_one_side(*this, name, fork.otherwise);
  return true;
}

std::string gap_before(Token first) {
  return first.starts_line() && !first.in_directive() ? fmt::format("\n{}", indentation_of(first))
                                                      : " ";
}

Edit prepend_argument(Token opener, std::string_view text) {
  if (opener.next().is("void") && opener.next().next().is(")")) {
    return replace(opener.next(), std::string(text));
  }
  if (opener.next().is(")")) {
    return insert_after(opener, std::string(text));
  }
  const bool padded = opener.next().begin() != opener.end();
  return insert_after(opener, padded ? fmt::format(" {},", text) : fmt::format("{}, ", text));
}

}  // namespace cuready::port
