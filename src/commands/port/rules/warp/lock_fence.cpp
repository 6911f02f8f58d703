// Kepler and Maxwell kept no loads of global memory in L1, so plain reads under a lock were fresh.
// Later GPUs do keep them, and only a fence after the atomic makes a thread read memory again.

#include <algorithm>
#include <set>

#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/semantic/macros.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "commands/port/warp/convergence.hpp"
#include "util/lists.hpp"

namespace cuready::port::rules {
namespace {

TokenSpan whole_call(Token name) {
  return {name, call_opener(name).skip()};
}

bool is_statement(Token call) {
  return whole_call(call).stop().is(";") &&
         (call.previous().is_any({";", "{", "}", "else"}) ||
          call.previous().partner().previous().is("if") ||
          (call.previous().is(",") && !call.enclosing().is("(")));
}

/// The constant that `atomicExch` or `atomicCAS` stores, if the others that it names are constant.
MaybeNumber stored_constant(const CodeIndex& code, Token call) {
  const std::vector<TokenSpan> given = arguments(call_opener(call));
  return given.size() < 2 || !constant_value(given[1], code) ? std::nullopt
                                                             : constant_value(given.back(), code);
}

bool is_fence(Token name) {
  return name.is_any({"__threadfence", "__threadfence_system"});
}

bool follows_fence(Token first) {
  return is_fence(first.previous().previous().partner().previous());
}

/// Whether a fence comes before any other memory is read.
bool is_fenced(Token call) {
  if (call.previous().previous().is("cuready_acquired")) {
    return true;
  }
  Token token = whole_call(call).stop();
  while (token && !token.is_any({"[", "->", "*"}) &&
         !(token.is_identifier() && token.next().is("("))) {
    token = token.next();
  }
  return is_fence(token);
}

/// Whether the function stores a number, by a plain assignment, to what the atomic works on.
bool is_released_plainly(Token call) {
  const TokenSpan place = arguments(call_opener(call)).front();
  const auto name = std::ranges::find_if(place, [](Token token) {
    return token.is_identifier() && !token.next().is_any({"*", "int"});
  });
  return name != place.end() &&
         std::ranges::any_of(call.file().find((*name).text()), [](Token use) {
           const Token sign = use.next().is("[") ? use.next().skip() : use.next();
           return sign.is("=") && sign.next().is("0") && !is_declared_here(use) &&
                  use.file().definition_at(use) != nullptr;
         });
}

Change fence_after(Token call, const char* message) {
  return change_at(call, Grade::exact, message,
                   surround(whole_call(call), "cuready_acquired(", ")"));
}

void fence_locks(const CodeIndex& code, Changes& changes) {
  std::vector<Token> calls = uses_of(code, {"atomicCAS", "atomicExch"});
  std::erase_if(calls, [&](Token call) { return !stored_constant(code, call); });
  std::set<const CodeFile*> releasing;
  for (const Token call : calls) {
    if (is_statement(call)) {
      releasing.insert(&call.file());
    }
  }
  std::set<const CodeFile*> locking;
  for (const Token call : calls) {
    if (is_statement(call) || (!releasing.contains(&call.file()) && !is_released_plainly(call))) {
      continue;
    }
    locking.insert(&call.file());
    if (!is_fenced(call)) {
      changes.push_back(fence_after(
          call, "reads under this lock could now come from a stale cache, so a fence follows it"));
    }
  }
  for (const Token call : calls) {
    if (is_statement(call) && locking.contains(&call.file()) && !follows_fence(call)) {
      const bool is_in_block = call.previous().is_any({";", "{", "}"});
      changes.push_back(change_at(
          call, Grade::exact, "a fence makes the writes under this lock visible before it opens",
          {insert_before(
              call, is_in_block ? "__threadfence();" + gap_before(call) : "__threadfence(), ")}));
    }
  }
}

/// After `__threadfence(); ticket = atomicInc(&count, gridDim.x);` the last block reads what the
/// others wrote.
void fence_tickets(const CodeIndex& code, Changes& changes) {
  for (const Token call : uses_of(code, {"atomicInc", "atomicAdd"})) {
    const Definition* function =
        call.file().mentions("__threadfence") ? call.file().definition_at(call) : nullptr;
    if (function != nullptr && call_opener(call) && !is_statement(call) && !is_fenced(call) &&
        TokenSpan(function->body.first(), call).has("__threadfence") &&
        TokenSpan(statement_start(call), statement_end(statement_end(call).next()))
            .has("gridDim")) {
      changes.push_back(fence_after(
          call,
          "the last block could now read the others' results from a stale cache, so a fence "
          "follows its ticket"));
    }
  }
}

}  // namespace

Changes lock_fence(const RuleContext& context) {
  Changes changes;
  if (has_independent_lanes(context.target)) {
    fence_locks(context.code, changes);
    fence_tickets(context.code, changes);
  }
  return changes;
}

}  // namespace cuready::port::rules
