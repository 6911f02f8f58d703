// Lanes hand values to each other through `volatile` memory in more ways than any list of idioms
// has. Lockstep ordered them statement by statement, and so do the barriers that this rule adds.

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "commands/port/rules/rules.hpp"
#include "commands/port/semantic/execution_space.hpp"
#include "commands/port/syntax/declarator.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "commands/port/warp/barriers.hpp"
#include "commands/port/warp/convergence.hpp"
#include "commands/port/warp/lane_elements.hpp"
#include "commands/port/warp/statement_edits.hpp"
#include "util/lists.hpp"

namespace cuready::port::rules {
namespace {

struct Access {
  Token array;
  /// The array's name with all its subscripts.
  TokenSpan place;
  bool writes = false;
};

using Accesses = std::vector<Access>;

/// Only the latest accesses are compared, which keeps an unrolled kernel linear.
constexpr std::size_t most_pending = 64;

class HandoverOrderer {
 public:
  HandoverOrderer(const CodeIndex& code, const LockstepCandidate& candidate)
      : code_(code),
        convergence_(Convergence::of(code)),
        flow_(convergence_.flow_of(*candidate.function)) {
    for (const Token name : candidate.arrays) {
      if (is_volatile_array(code, name)) {
        arrays_.insert(name.text());
      }
    }
    const LaneTest differs = [&](TokenSpan index) {
      return flow_.of(index) >= Divergence::lane_index;
    };
    for (const LockstepRun& run : find_lockstep_runs(candidate, flow_.body(), differs)) {
      std::ranges::transform(run, std::inserter(steps_, steps_.end()), &LockstepStep::whole);
    }
  }

  static bool is_volatile_array(const CodeIndex& code, Token name) {
    const TokenSpan specifiers = type_declared_at(name);
    return find_mark(code, specifiers, SpaceMark::is_volatile) &&
           (name.previous().is("*") || find_mark(code, specifiers, SpaceMark::shared));
  }

  void order(Changes& changes) {
    std::vector<const Statement*> path{&flow_.body()};
    Accesses pending;
    visit(path, pending);
    if (!first_) {
      return;
    }
    // The next call of the function may find lanes that are still in this one.
    const std::vector<Statement>& top = flow_.body().children;
    const auto opening = std::ranges::find_if(
        top, [&](const Statement& each) { return !accesses_in(each.whole).empty(); });
    if (execution_space(code_, flow_.definition()) != ExecutionSpace::kernel) {
      path.push_back(&*opening);
      add_barrier_before(path);
    }
    drop_repeats(edits_);
    changes.push_back(
        barrier_change(first_, {.basis = basis_},
                       fmt::format("{} is used where another lane may just have written or read it",
                                   first_.text()),
                       edits_));
  }

 private:
  [[nodiscard]] Accesses accesses_in(TokenSpan tokens) const {
    Accesses found;
    for (const Token name : tokens) {
      const auto element = arrays_.contains(name.text()) ? element_at(name) : std::nullopt;
      if (element && type_declared_at(name).empty() && name.file().reaches_device(name)) {
        const Token after = element->last.next();
        found.push_back({name, {name, after}, is_assignment(after) || after.is_any({"++", "--"})});
      }
    }
    return found;
  }

  /// An element that the lane's number picks is its own; one that data picks may be anyone's.
  [[nodiscard]] bool may_be_shared(const Access& first, const Access& second) const {
    const TokenSpan index = TokenSpan::inside(first.place.last().partner());
    const bool is_own =
        flow_.of(index) == Divergence::lane_index || (flow_.is_lane_test(index) && !index.has("["));
    return first.array.is(second.array.text()) && (first.writes || second.writes) &&
           (first.place.compact() != second.place.compact() || !is_own);
  }

  [[nodiscard]] Token conflict(const Accesses& earlier, const Accesses& now) const {
    const auto found = std::ranges::find_if(now, [&](const Access& access) {
      return std::ranges::any_of(earlier,
                                 [&](const Access& other) { return may_be_shared(other, access); });
    });
    return found == now.end() ? Token() : found->array;
  }

  WarpMask take_mask(Token site) {
    WarpMask mask = convergence_.lanes_at(site);
    basis_ = std::max(basis_, mask.basis);
    append(edits_, std::move(mask.edits));
    return mask;
  }

  void add_barrier_before(const std::vector<const Statement*>& path) {
    const StatementPlace place = StatementPlace::of(code_, path);
    const std::string barrier = take_mask(path.back()->whole.first()).barrier();
    basis_ = place.has_room() ? basis_ : MaskBasis::lanes_present;
    append(edits_, place.declare_before(barrier, Layer::passing));
  }

  /// In `a[i] = a[j];` all the lanes read before any of them wrote.
  void split_exchange(TokenSpan statement) {
    const Accesses own = accesses_in(statement);
    if (own.size() < 2 || own.front().array != statement.first() ||
        !is_assignment(own.front().place.stop()) || !statement.last().is(";") ||
        statement.find_outer({","}) || !conflict({own.front()}, {own.begin() + 1, own.end()})) {
      return;
    }
    first_ = first_ ? first_ : statement.first();
    const TokenSpan target(statement.first(), own.front().place.stop().next());
    const std::string barrier = take_mask(statement.first()).barrier();
    edits_.push_back(replace(target, "{ const auto next_value ="));
    edits_.push_back(replace(statement.last(),
                             fmt::format("; {} {} next_value; }}", barrier, target.one_line())));
  }

  /// Orders the accesses of a loop's condition after those of the turn before.
  void order_condition(const Statement& loop, Accesses& pending) {
    const std::vector<TokenSpan> clauses = loop.head.split(";");
    const TokenSpan test = clauses.empty() ? TokenSpan() : clauses[clauses.size() / 2];
    const Accesses now = accesses_in(test);
    if (const Token clash = conflict(pending, now)) {
      first_ = first_ ? first_ : clash;
      std::string barrier = take_mask(test.first()).barrier();
      barrier.back() = ',';
      append(edits_, surround(test, "(" + barrier + " ", ")"));
      pending.clear();
    }
    append(pending, now);
  }

  void visit(std::vector<const Statement*>& path, Accesses& pending) {
    const Statement& statement = *path.back();
    const bool is_simple = statement.kind == Statement::Kind::simple;
    if (steps_.contains(&statement) ||
        (is_simple && std::ranges::any_of(statement.whole, [&](Token token) {
           return token.is_identifier() && orders_memory(code_, token);
         }))) {
      pending.clear();
      return;
    }
    // A barrier before a whole branch or loop also orders the lanes that do not enter it.
    const bool needs_order = statement.kind != Statement::Kind::block;
    const Token clash = needs_order ? conflict(pending, until_barrier(statement.whole)) : Token();
    if (clash) {
      first_ = first_ ? first_ : clash;
      add_barrier_before(path);
      pending.clear();
    }
    if (is_simple) {
      split_exchange(statement.whole);
    }
    append(pending, accesses_in(is_simple ? statement.whole : statement.head));
    pending.erase(pending.begin(),
                  pending.end() - std::min(std::ssize(pending), std::ptrdiff_t{most_pending}));
    visit_children(path, pending);
  }

  void visit_children(std::vector<const Statement*>& path, Accesses& pending) {
    const Statement& statement = *path.back();
    const bool is_loop = statement.kind == Statement::Kind::loop;
    const Accesses before = statement.kind == Statement::Kind::block ? Accesses() : pending;
    if (is_loop) {  // A turn may follow another.
      append(pending, after_last_barrier(statement.children.front().whole));
    }
    Accesses left;
    for (const Statement& child : statement.children) {
      pending = statement.kind == Statement::Kind::branch ? before : pending;
      path.push_back(&child);
      visit(path, pending);
      path.pop_back();
      append(left, statement.kind == Statement::Kind::branch ? pending : Accesses());
    }
    if (is_loop) {
      order_condition(statement, pending);
    }
    append(pending, left);
    // A barrier inside orders only the lanes that entered, which leaves the others unordered.
    if (flow_.control_of(statement) >= Divergence::lane_index) {
      append(pending, before);
      append(pending, after_last_barrier(statement.whole));
    }
  }

  [[nodiscard]] Accesses until_barrier(TokenSpan tokens) const {
    const Token barrier = tokens.find({"__syncthreads"});
    return accesses_in(barrier ? TokenSpan(tokens.first(), barrier) : tokens);
  }

  [[nodiscard]] Accesses after_last_barrier(TokenSpan tokens) const {
    while (const Token barrier = tokens.find({"__syncthreads"})) {
      tokens = {barrier.next(), tokens.stop()};
    }
    return accesses_in(tokens);
  }

  const CodeIndex& code_;
  Convergence& convergence_;
  const FunctionFlow& flow_;
  std::set<std::string_view> arrays_;
  /// The rule warp-lockstep orders these.
  std::set<const Statement*> steps_;
  Token first_;
  MaskBasis basis_ = MaskBasis::shown;
  std::vector<Edit> edits_;
};

/// Code that waits for other threads may rely on lanes that run apart, which barriers would undo.
bool may_wait_for_others(const Definition& function) {
  return bool(
      function.body.find({"atomicCAS", "atomicExch", "__threadfence", "__threadfence_system",
                          "__nanosleep", "cooperative_groups", "cg"}));
}

}  // namespace

Changes lockstep_hazard(const RuleContext& context) {
  Changes changes;
  if (!has_independent_lanes(context.target)) {
    return changes;
  }
  for (const LockstepCandidate& candidate : lockstep_candidates(context.code)) {
    const auto is_volatile = [&](Token name) {
      return HandoverOrderer::is_volatile_array(context.code, name);
    };
    if (std::ranges::any_of(candidate.arrays, is_volatile) && !candidate.function->is_macro() &&
        !may_wait_for_others(*candidate.function)) {
      HandoverOrderer(context.code, candidate).order(changes);
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
