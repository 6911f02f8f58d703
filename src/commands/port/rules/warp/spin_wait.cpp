// A loop that waits for another thread to change memory that is not `volatile`. An old compiler
// might read it at each turn. Today's reads it once, so the loop hangs or is dropped.

#include <algorithm>

#include "commands/port/rules/rules.hpp"
#include "commands/port/semantic/execution_space.hpp"
#include "commands/port/shim/shim.hpp"
#include "commands/port/syntax/declarator.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/statement.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "commands/port/warp/barriers.hpp"

namespace cuready::port::rules {
namespace {

bool is_change(Token token) {
  return is_assignment(token) || token.is_any({"++", "--"});
}

bool has_effect(TokenSpan expression) {
  return std::ranges::any_of(expression, [](Token token) {
    return is_change(token) ||
           (token.is_identifier() && token.next().is("(") && !token.is_any({"clock", "clock64"}));
  });
}

/// What a loop does that only counts its turns, and copies values to its own variables.
struct IdleLoop {
  NameSet counters;
  NameSet copies;
  std::vector<TokenSpan> sources;

  /// False if the statement does more.
  bool add(const Statement& statement) {
    if (statement.kind == Statement::Kind::block) {
      return std::ranges::all_of(statement.children, [&](const auto& child) { return add(child); });
    }
    const TokenSpan whole = statement.whole;
    const Token name = whole.first().is_identifier() ? whole.first() : whole.first().next();
    if (whole.size() == 3 && whole.find({"++", "--"}) && local_declaration(name)) {
      counters.insert(name.text());
      return true;
    }
    if (statement.kind == Statement::Kind::simple && whole.first() == name && name.next().is("=") &&
        local_declaration(name)) {
      copies.insert(name.text());
      sources.emplace_back(name.next().next(), whole.stop());
      return !has_effect(sources.back());
    }
    return whole.first().is(";");
  }
};

/// The places that each turn reads anew; nothing if the loop can end by its own doing.
std::vector<TokenSpan> awaited_by(const Statement& loop) {
  IdleLoop idle;
  if (loop.head.has(";") || has_effect(loop.head) || loop.head.find({"clock", "clock64"}) ||
      !idle.add(loop.children.front())) {
    return {};
  }
  const auto moves = [&](Token name) {
    return idle.counters.contains(name.text()) ||
           (idle.copies.contains(name.text()) &&
            (!loop.head.holds(name) || name.enclosing().is("[") ||
             name.next().is_any({"[", "->"})));
  };
  std::vector<TokenSpan> reads = idle.sources;
  reads.push_back(loop.head);
  const bool advances =
      std::ranges::any_of(reads, [&](TokenSpan read) { return std::ranges::any_of(read, moves); });
  return advances ? std::vector<TokenSpan>() : reads;
}

/// Whether the name leads to memory that other threads can write, and nothing marks it `volatile`.
bool is_plain_memory(Token name, const CodeIndex& code) {
  if (!name.is_identifier() || name.next().is_any({".", "->"})) {
    return false;
  }
  const Token local = is_member(name) ? Token() : local_declaration(name);
  const Token before = name.previous().previous();
  const bool is_product =
      before.is_any({")", "]"}) || before.is_identifier() || before.kind() == TokenKind::number;
  bool is_memory =
      name.next().is("[") || name.previous().is("->") || (name.previous().is("*") && !is_product);
  for (const Token declared : local ? std::vector{local} : code.find(name.text())) {
    const TokenSpan type =
        local || is_outside_functions(declared) ? type_declared_at(declared) : TokenSpan();
    if (find_mark(code, type, SpaceMark::is_volatile)) {
      return false;
    }
    is_memory =
        is_memory || (!declared.next().is("(") && (find_mark(code, type, SpaceMark::device) ||
                                                   find_mark(code, type, SpaceMark::shared)));
  }
  return is_memory;
}

std::vector<Edit> fence_each_turn(const Statement& body) {
  const TokenSpan whole = body.whole;
  if (whole.first().is(";")) {
    return {insert_before(whole.first(), " __threadfence()")};
  }
  if (body.kind == Statement::Kind::block) {
    const Token first = whole.first().next();
    return {body.children.empty() ? insert_after(whole.first(), " __threadfence(); ")
                                  : insert_before(first, "__threadfence();" + gap_before(first))};
  }
  return {insert_before(whole.first(), "{ __threadfence(); "), insert_after(whole.last(), " }")};
}

void visit(const Statement& statement, const CodeIndex& code, Changes& changes) {
  const auto is_stale = [&](TokenSpan read) {
    return !read.has("volatile") &&
           std::ranges::any_of(read, [&](Token name) { return is_plain_memory(name, code); });
  };
  if (statement.kind == Statement::Kind::loop && !statement.whole.crosses_branches() &&
      std::ranges::any_of(awaited_by(statement), is_stale)) {
    changes.push_back(change_at(
        statement.whole.first(), Grade::review,
        "this loop waits on memory that is not volatile, which today's compiler reads only once; a "
        "fence makes it read again, assuming that the writer orders its own stores",
        fence_each_turn(statement.children.front())));
  }
  for (const Statement& child : statement.children) {
    visit(child, code, changes);
  }
}

}  // namespace

Changes spin_wait(const RuleContext& context) {
  Changes changes;
  for (const Definition* function : device_functions(context.code)) {
    if (is_device_only(context.code, function->name) && function->body.has("while")) {
      visit(parse_block(function->body), context.code, changes);
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
