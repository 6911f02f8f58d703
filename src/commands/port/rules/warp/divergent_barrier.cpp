// Before sm_70 a warp arrived at __syncthreads() as soon as one of its lanes did. Now each must.

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <ranges>
#include <set>

#include "commands/port/rules/rules.hpp"
#include "commands/port/semantic/execution_space.hpp"
#include "commands/port/semantic/macros.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "commands/port/warp/barriers.hpp"
#include "commands/port/warp/convergence.hpp"
#include "commands/port/warp/statement_edits.hpp"
#include "util/lists.hpp"

namespace cuready::port::rules {
namespace {

/// cuRAND's MTGP32 generator is shared by a block, and each draw holds barriers.
std::set<std::string_view> shared_generators(const Definition& function) {
  std::set<std::string_view> names;
  const std::vector<TokenSpan> parameters = arguments(function.parameters);
  for (const TokenSpan parameter : parameters) {
    if (parameter.find({"curandStateMtgp32", "curandStateMtgp32_t"})) {
      names.insert(parameter.last().text());
    }
  }
  return names;
}

bool draws_from(const std::set<std::string_view>& generators, Token name) {
  return !generators.empty() && name.is_identifier() && !name.is_any({"if", "for", "while"}) &&
         std::ranges::any_of(TokenSpan::inside(call_opener(name)),
                             [&](Token part) { return generators.contains(part.text()); });
}

/// Whether lanes plainly part at the statement: by its own test, or by one that ends their loop.
bool parts_lanes(const FunctionFlow& flow, const Statement& statement) {
  if (flow.control_of(statement) != Divergence::varying) {
    return false;
  }
  const auto is_exit = [&](const Statement* exit) { return flow.is_lane_test(exit->head); };
  const std::vector<TokenSpan> clauses = statement.head.split(";");
  return (statement.kind != Statement::Kind::opaque && !clauses.empty() &&
          flow.is_lane_test(clauses[clauses.size() / 2])) ||
         (statement.kind == Statement::Kind::loop &&
          std::ranges::any_of(flow.partings_in(statement.children.front()), is_exit));
}

bool holds_barrier(const CodeIndex& code, TokenSpan tokens) {
  return std::ranges::any_of(
      tokens, [&](Token token) { return token.is_identifier() && orders_memory(code, token); });
}

Change report(Token call) {
  return change_at(
      call, Grade::hazard,
      fmt::format("{} stands behind a test that only some lanes of a warp may pass; from sm_70 on "
                  "it waits for each thread that has not left the kernel, and may hang or pair "
                  "with another barrier",
                  call.is("__syncthreads") ? "__syncthreads()"
                  : call.text().starts_with("curand")
                      ? "this draw from an MTGP32 generator, which holds __syncthreads(),"
                      : fmt::format("{}, which holds __syncthreads(),", call.text())));
}

/// The `__syncthreads` that a call may reach, in the tree's functions and macros.
class HeldBarriers {
 public:
  const std::vector<Token>& of(const CodeIndex& code, Token callee, int depth = 4) {
    static const std::vector<Token> none;
    const auto definitions = callee.is_identifier() ? code.definitions(callee.text())
                                                    : std::span<const Definition* const>();
    if (definitions.empty() || depth == 0) {
      return none;
    }
    const auto [entry, is_new] = by_name_.try_emplace(callee.text());
    std::set<Token> found;
    for (const Definition* definition :
         definitions | std::views::take(is_new ? most_overloads : 0)) {
      for (const Token token : execution_space(code, *definition) == ExecutionSpace::kernel
                                   ? TokenSpan()
                                   : definition->body) {
        const std::vector<Token>& inner = of(code, token, depth - 1);
        found.insert(inner.begin(), inner.end());
        if (token.is("__syncthreads")) {
          found.insert(token);
        }
      }
    }
    entry->second.insert(entry->second.end(), found.begin(), found.end());
    return entry->second;
  }

 private:
  std::map<std::string_view, std::vector<Token>> by_name_;
};

class BarrierMender {
 public:
  BarrierMender(const CodeIndex& code, const Definition& function, Changes& changes)
      : code_(code),
        function_(function),
        generators_(shared_generators(function)),
        changes_(changes) {}

  void mend() {
    // Only a barrier inside some statement is worth a flow analysis.
    const auto holds_one = [&](const Statement& statement) {
      return statement.kind != Statement::Kind::simple &&
             std::ranges::any_of(statement.whole, [&](Token token) { return is_barrier(token); });
    };
    if (std::ranges::none_of(function_.body, [&](Token token) { return is_barrier(token); }) ||
        std::ranges::none_of(parse_block(function_.body).children, holds_one)) {
      return;
    }
    std::vector<const Statement*> path{&flow().body()};
    visit(path);
  }

 private:
  [[nodiscard]] const FunctionFlow& flow() const {
    return Convergence::of(code_).flow_of(function_);
  }

  [[nodiscard]] bool is_barrier(Token token) const {
    return token.is("__syncthreads") || !held_by(token).empty() ||
           (token.next().is("(") && draws_from(generators_, token));
  }

  [[nodiscard]] const std::vector<Token>& held_by(Token call) const {
    static const std::vector<Token> none;
    const bool is_call = call.is_identifier() && (call_opener(call) || call.next().is(";"));
    return is_call ? code_.memo<HeldBarriers>().of(code_, call) : none;
  }

  void visit(std::vector<const Statement*>& path) {
    const Statement& statement = *path.back();
    if (parts_lanes(flow(), statement)) {
      mend_statement(path);
      return;
    }
    for (const Statement& child : statement.children) {
      path.push_back(&child);
      visit(path);
      path.pop_back();
    }
  }

  /// Whether the lanes that pass the barrier by all do so by leaving the statement.
  [[nodiscard]] bool is_missed_only_by_leaving(const Statement& statement, Token barrier) const {
    const std::vector<const Statement*> inner = statement.path_to(barrier);
    const bool is_loop = statement.kind == Statement::Kind::loop;
    const auto continues = flow().jumps_out_of(statement.children.front()).continues;
    return (barrier.is("__syncthreads") ? barrier.next().is("(") : !held_by(barrier).empty()) &&
           (!is_loop || continues < Divergence::lane_index) &&
           std::none_of(inner.begin() + 1, inner.end(),
                        [&](const Statement* each) { return parts_lanes(flow(), *each); });
  }

  void mend_statement(const std::vector<const Statement*>& path) {
    const Statement& statement = *path.back();
    std::vector<Token> barriers;
    std::ranges::copy_if(statement.whole, std::back_inserter(barriers),
                         [&](Token token) { return is_barrier(token); });
    // A lane that goes straight on to leave the kernel counts as having arrived.
    const bool is_in_loop = std::any_of(path.begin(), path.end() - 1, [](const Statement* outer) {
      return outer->kind == Statement::Kind::loop;
    });
    const bool just_leaves = execution_space(code_, function_) == ExecutionSpace::kernel &&
                             !is_in_loop &&
                             !holds_barrier(code_, {statement.whole.stop(), function_.body.stop()});
    if (barriers.empty() || (just_leaves && !draws_from(generators_, barriers.front()))) {
      return;
    }
    const StatementPlace place = StatementPlace::of(code_, path);
    WarpMask mask = Convergence::of(code_).lanes_at(statement.whole.first());
    const auto can_mend = [&](Token barrier) {
      return is_missed_only_by_leaving(statement, barrier);
    };
    const auto dismissals = dismiss_at_returns(code_, function_, statement.whole, "block_barriers");
    // A helper has no mask to vote with, so there the whole block keeps step, if it all comes here.
    const bool has_helper =
        !std::ranges::all_of(barriers, [](Token each) { return each.is("__syncthreads"); });
    if (!dismissals || !place.has_room() || mask.basis == MaskBasis::lanes_present ||
        (has_helper && !mask.is_full()) || !std::ranges::all_of(barriers, can_mend)) {
      changes_.push_back(report(barriers.front()));
      return;
    }
    const std::string declaration =
        has_helper ? "cuready::WholeBlock block_barriers;"
                   : fmt::format("cuready::BlockBarriers block_barriers({});", mask.expression);
    append(mask.edits, place.declare_before(declaration, Layer::barriers, true));
    append(mask.edits, *dismissals);
    for (const Token call : barriers) {
      for (const Token barrier : call.is("__syncthreads") ? std::vector{call} : held_by(call)) {
        mask.edits.push_back(
            replace(barrier, has_helper ? "cuready::sync_if_any" : "block_barriers.sync"));
      }
    }
    changes_.push_back(change_at(
        barriers.front(), Grade::review,
        mask.explain(
            "only some lanes of a warp may reach this __syncthreads(), which from sm_70 on "
            "waits for each thread; the others now arrive with their warp, as they did"),
        mask.edits));
  }

  const CodeIndex& code_;
  const Definition& function_;
  std::set<std::string_view> generators_;
  Changes& changes_;
};

}  // namespace

Changes divergent_barrier(const RuleContext& context) {
  Changes changes;
  if (has_independent_lanes(context.target)) {
    for (const Definition* function : device_functions(context.code)) {
      BarrierMender(context.code, *function, changes).mend();
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
