#include "commands/port/warp/broadcast.hpp"

#include <algorithm>

#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "commands/port/warp/barriers.hpp"
#include "commands/port/warp/lockstep.hpp"

namespace cuready::port {
namespace {

/// `if (lane == 0)` or `if (!lane)`, with no `else` and no way out.
bool may_pick_one_lane(const Statement& branch) {
  const TokenSpan test = branch.head.unwrapped();
  return branch.kind == Statement::Kind::branch && branch.children.size() == 1 &&
         (test.split("==").size() == 2 || test.first().is("!")) && !test.find({"&&", "||"}) &&
         !branch.whole.find({"return", "break", "continue", "goto"});
}

/// `name`, with all its subscripts and members.
TokenSpan place_at(Token name) {
  Token stop = name.next();
  while (stop.is_any({"[", "."})) {
    stop = stop.is(".") ? stop.next().next() : stop.skip();
  }
  return {name, stop};
}

class BroadcastFinder {
 public:
  BroadcastFinder(const LockstepCandidate& candidate, const CodeIndex& code,
                  Convergence& convergence, Changes& changes)
      : candidate_(candidate), code_(code), convergence_(convergence), changes_(changes) {}

  void visit(const Statement& statement, bool is_repeated) {
    const std::span children(statement.children);
    for (std::size_t index = 0; index < children.size(); ++index) {
      if (statement.kind == Statement::Kind::block && may_pick_one_lane(children[index])) {
        order(children[index], children.subspan(index + 1), is_repeated);
      }
      visit(children[index], is_repeated || statement.kind == Statement::Kind::loop);
    }
  }

 private:
  void order(const Statement& branch, std::span<const Statement> later, bool is_repeated) {
    const TokenSpan whole = branch.whole;
    const auto is_passed_on = [&](Token name) {
      return std::ranges::count(candidate_.arrays, name.text(), &Token::text) > 0 &&
             !is_member(name) && !branch.head.has(name.text()) &&
             is_assignment(place_at(name).stop()) &&
             is_read_by_others(place_at(name), branch, later);
    };
    if (std::ranges::none_of(whole, is_passed_on) || whole.crosses_branches() ||
        convergence_.flow_of(*candidate_.function).of(branch.head) != Divergence::varying) {
      return;
    }
    const WarpMask mask = convergence_.lanes_at(whole.first());
    const std::string gap = gap_before(whole.first());
    std::vector edits = {insert_after(whole.last(), gap + mask.barrier())};
    if (is_repeated) {  // The others may not yet have read the last turn's value.
      edits.push_back(insert_before(whole.first(), mask.barrier() + gap));
    }
    changes_.push_back(barrier_change(
        whole.first(), mask, "one lane passes a value to the others here", std::move(edits)));
  }

  /// Before any barrier, and not behind the same test.
  [[nodiscard]] bool is_read_by_others(TokenSpan place, const Statement& branch,
                                       std::span<const Statement> later) const {
    for (const Statement& statement : later) {
      const bool is_same_lane = statement.head.compact() == branch.head.compact();
      for (const Token token : statement.whole) {
        if (orders_memory(code_, token)) {
          return false;
        }
        if (!is_same_lane && token.is(place.first().text()) &&
            place_at(token).compact() == place.compact() && !place_at(token).stop().is("=")) {
          return true;
        }
      }
    }
    return false;
  }

  const LockstepCandidate& candidate_;
  const CodeIndex& code_;
  Convergence& convergence_;
  Changes& changes_;
};

}  // namespace

Changes order_broadcasts(const CodeIndex& code, Convergence& convergence) {
  Changes changes;
  for (const LockstepCandidate& candidate : lockstep_candidates(code)) {
    if (!candidate.arrays.empty() && !candidate.function->is_macro()) {
      BroadcastFinder(candidate, code, convergence, changes)
          .visit(parse_block(candidate.function->body), false);
    }
  }
  return changes;
}

}  // namespace cuready::port
