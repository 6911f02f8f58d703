#include "commands/port/warp/expression_fork.hpp"

#include "commands/port/syntax/syntax.hpp"

namespace cuready::port {
namespace {

/// `each<4>([&](int i) { ...site`, with no decision before the site.
bool opens_plain_lambda(Token brace, Token site) {
  const Token capture = brace.previous().is(")") ? brace.previous().partner().previous() : Token();
  return capture.is("]") && capture.previous().is("&") && brace.enclosing().is("(") &&
         !TokenSpan(brace, site).find({"if", "for", "while", "do", "switch", "return", "goto"});
}

bool has_decision(TokenSpan tokens) {
  return bool(tokens.find_outer({"?", "&&", "||"}));
}

/// What is left of `before` without earlier arguments, a `return` and the targets of assignments.
TokenSpan value_in(TokenSpan before) {
  const TokenSpan last = before.last().is(",") ? TokenSpan() : split_typed_list(before).back();
  Token first = last.first().is("return") ? last.first().next() : last.first();
  for (Token token = first; last.holds(token) && !has_decision({first, token});
       token = token.skip()) {
    first = is_assignment(token) ? token.next() : first;
  }
  return {first, before.stop()};
}

/// The one condition that decides whether the operand after `value` is evaluated.
std::optional<ExpressionFork> fork_in(TokenSpan value) {
  if (const Token question = value.find_outer({"?"})) {
    const TokenSpan arms(question.next(), value.stop());
    if (has_decision(arms)) {
      return std::nullopt;
    }
    return ExpressionFork{.test = {value.first(), question},
                          .otherwise = bool(arms.find_outer({":"}))};
  }
  Token sign;
  for (Token token = value.first(); value.holds(token); token = token.skip()) {
    sign = token.is_any({"&&", "||"}) ? token : sign;
  }
  if (!sign || (sign.is("&&") && value.find_outer({"||"}))) {
    return std::nullopt;
  }
  return ExpressionFork{.test = {value.first(), sign}, .otherwise = sign.is("||")};
}

/// Whether what stands inside the bracket may be run by a lambda or a macro as it sees fit.
bool hides_control(const CodeIndex& code, Token opener, Token site) {
  const Definition* macro = macro_named(code, opener.previous());
  return (opener.is("{") && !opens_plain_lambda(opener, site)) ||
         TokenSpan(opener, site).find({"if", "for", "while"}) ||
         (macro != nullptr && macro->body.find({"if", "for", "while", "?", "&&", "||"}));
}

void add_decisions(const FunctionFlow& flow, TokenSpan before, ExpressionControl& result) {
  const bool has_clauses = bool(before.find_outer({";"}));
  const TokenSpan value = has_clauses ? before : value_in(before);
  if (!has_decision(value)) {
    return;
  }
  const auto fork = has_clauses ? std::nullopt : fork_in(value);
  const Divergence spread = flow.of(fork ? fork->test : value);
  if (fork && !result.fork && spread >= Divergence::lane_index) {
    result.fork = fork;
  } else {
    result.control = combine(result.control, spread);
  }
}

}  // namespace

ExpressionControl control_in_expression(const FunctionFlow& flow, const CodeIndex& code,
                                        const Statement& statement, Token site) {
  const TokenSpan whole = statement.head.holds(site) ? statement.head : statement.whole;
  ExpressionControl result;
  for (Token inner = site; whole.holds(inner); inner = inner.enclosing()) {
    const Token opener = inner.enclosing();
    const bool nested = whole.holds(opener);
    if (nested && hides_control(code, opener, site)) {
      return {.control = Divergence::varying};
    }
    if (const TokenSpan before(nested ? opener.next() : whole.first(), inner);
        has_decision(before)) {
      add_decisions(flow, before, result);
    }
  }
  return result;
}

}  // namespace cuready::port
