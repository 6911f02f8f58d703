#include "commands/port/warp/lockstep.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <set>
#include <string>
#include <utility>

#include "commands/port/warp/lane_elements.hpp"
#include "util/text.hpp"

namespace cuready::port {
namespace {

bool has_barrier(TokenSpan tokens) {
  return std::ranges::any_of(tokens, [](Token token) {
    return token.is_identifier() && contains(to_lower(token.text()), "sync") &&
           !token.is("EMUSYNC");
  });
}

/// `if (distance > 32) __syncthreads();` leaves the last steps to lockstep.
bool is_barrier_between_warps(const Statement& statement) {
  return statement.kind == Statement::Kind::branch && statement.children.size() == 1 &&
         !statement.whole.has("[") && statement.head.size() == 3 &&
         statement.head.find({">", ">="});
}

bool has_barrier_each_turn(const Statement& loop) {
  const Statement& body = loop.children.front();
  if (body.kind != Statement::Kind::block) {
    return has_barrier(loop.whole);
  }
  return has_barrier(loop.head) || std::ranges::any_of(body.children, [](const Statement& child) {
           return has_barrier(child.whole) && !is_barrier_between_warps(child);
         });
}

/// Whether the loop halves or doubles the distance.
bool is_stepped(const Statement& loop, TokenSpan distance) {
  const bool geometric =
      loop.head.find({">>=", "<<=", "/=", "*=", ">>", "<<"}) || distance.has("<<");
  const auto is_scaled = [&](Token name) {
    return std::ranges::any_of(loop.whole, [&](Token use) {
      return use.is(name.text()) && use.next().is_any({">>=", "<<=", "/=", "*="});
    });
  };
  return std::ranges::any_of(distance, [&](Token name) {
    return name.is_identifier() && loop.head.has(name.text()) && (geometric || is_scaled(name));
  });
}

/// An index that the function counts through walks the lane's own data.
bool is_counted(TokenSpan index, TokenSpan body) {
  return std::ranges::any_of(body, [&](Token name) {
    return name.is_identifier() && index.has(name.text()) &&
           (name.next().is_any({"++", "--", "+=", "-="}) || name.previous().is_any({"++", "--"}));
  });
}

class RunFinder {
 public:
  RunFinder(const LockstepCandidate& candidate, const LaneTest& differs)
      : candidate_(candidate), elements_(candidate, differs) {}

  std::vector<LockstepRun> find(const Statement& body) {
    if (!elements_.empty()) {
      visit(body);
    }
    return std::move(runs_);
  }

 private:
  using Kind = Statement::Kind;

  [[nodiscard]] std::vector<TokenSpan> distances_in(const LockstepStep& step) const {
    return elements_.neighbour_reads(step.whole->whole);
  }

  /// Reads at several distances, or at one that a loop or the function's callers change.
  [[nodiscard]] bool is_series(const LockstepRun& run, const Statement* loop) const {
    const Definition& function = *candidate_.function;
    const TokenSpan head(function.whole.first(), function.body.first());
    const auto is_given = [&](TokenSpan distance) {
      return candidate_.is_called_in_steps && distance.size() <= 2 &&
             distance.last().is_identifier() && head.has(distance.last().text()) &&
             !has_barrier(function.body);
    };
    std::set<std::string> distances;
    for (const LockstepStep& step : run) {
      for (const TokenSpan distance : distances_in(step)) {
        if ((loop != nullptr && is_stepped(*loop, distance)) || is_given(distance)) {
          return true;
        }
        distances.insert(distance.compact());
      }
    }
    return distances.size() > 1 && std::ranges::count_if(run, &LockstepStep::reads) > 1;
  }

  [[nodiscard]] bool names_shared_data(const LockstepStep& step) const {
    return std::ranges::any_of(candidate_.arrays,
                               [&](Token array) { return step.whole->whole.has(array.text()); });
  }

  /// The stricter test for data that no `__shared__` or `volatile` marks: the step changes an
  /// element by its neighbour's, at a distance that may lie within a warp.
  [[nodiscard]] bool folds_a_warp(const LockstepStep& step, bool is_alone) const {
    const auto is_short = [&](TokenSpan distance) {
      const MaybeNumber value = integer_literal(distance.last().text());
      const bool is_power = value && std::has_single_bit(static_cast<std::uint64_t>(*value));
      return distance.size() <= 2 && (value ? is_power && *value <= 32 : is_alone);
    };
    const auto element = element_at(step.parts.front()->whole.first());
    return step.reads && step.writes && element &&
           !is_counted(element->index, candidate_.function->body) &&
           std::ranges::all_of(distances_in(step), is_short);
  }

  void keep_if_lockstep(const LockstepRun& run, const Statement* loop) {
    const auto first_read = std::ranges::find_if(run, &LockstepStep::reads);
    const bool feeds_later_read =
        std::any_of(first_read, run.end(), [](const auto& step) { return step.writes; });
    const auto is_shared = [&](const auto& step) { return names_shared_data(step); };
    const auto folds = [&](const auto& step) { return folds_a_warp(step, run.size() == 1); };
    if (feeds_later_read && is_series(run, loop) &&
        (std::ranges::any_of(run, is_shared) || std::all_of(first_read, run.end(), folds))) {
      runs_.push_back(run);
    }
  }

  void visit_sequence(std::span<const Statement> statements, const Statement* loop) {
    LockstepRun run;
    for (const Statement& statement : statements) {
      if (const auto step = step_of(statement, elements_)) {
        run.push_back(*step);
      } else if (!may_stand_between_steps(statement)) {
        keep_if_lockstep(std::exchange(run, {}), loop);
        visit(statement);
      }
    }
    keep_if_lockstep(run, loop);
  }

  void visit(const Statement& statement) {
    if (statement.kind == Kind::block) {
      visit_sequence(statement.children, nullptr);
    } else if (statement.kind == Kind::loop && !has_barrier_each_turn(statement)) {
      const Statement& body = statement.children.front();
      visit_sequence(body.kind == Kind::block ? body.children : statement.children, &statement);
    } else {
      for (const Statement& child : statement.children) {
        visit(child);
      }
    }
  }

  const LockstepCandidate& candidate_;
  LaneElements elements_;
  std::vector<LockstepRun> runs_;
};

}  // namespace

std::vector<LockstepRun> find_lockstep_runs(const LockstepCandidate& candidate,
                                            const Statement& body, const LaneTest& differs) {
  return RunFinder(candidate, differs).find(body);
}

}  // namespace cuready::port
