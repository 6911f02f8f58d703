#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "commands/port/rules/rules.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "commands/port/warp/barriers.hpp"
#include "commands/port/warp/convergence.hpp"
#include "commands/port/warp/lockstep.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {
namespace {

/// Writes the barriers of one run into a change.
class BarrierWriter {
 public:
  BarrierWriter(const FunctionFlow& flow, const WarpMask& mask, std::vector<Edit>& edits)
      : flow_(flow), mask_(mask.expression), barrier_(mask.barrier()), edits_(edits) {}

  void write(const LockstepRun& run) {
    for (const LockstepStep& step : run) {
      const TokenSpan whole = step.whole->whole;
      const bool in_block = is_in_block(*step.whole);
      const bool leads = &step == &run.front() && step.reads && !follows_barrier(whole.first());
      const std::string opening = leads ? barrier_ + " " : "";
      if (step.reads && step.writes && !step.disjoint) {
        split(step, opening);
      } else if (!whole.last().is_any({";", "}"})) {  // The end of a macro.
        edits_.push_back(insert_before(whole.first(), "do { " + opening));
        edits_.push_back(insert_after(whole.last(), fmt::format("; {} }} while (0)", barrier_)));
      } else {
        if (!in_block || leads) {
          edits_.push_back(insert_before(whole.first(), in_block ? opening : "{ " + opening));
        }
        close(whole, in_block ? "" : " }");
      }
    }
  }

 private:
  [[nodiscard]] bool is_in_block(const Statement& statement) const {
    const auto path = flow_.body().path_to(statement.whole.first());
    return (*(std::ranges::find(path, &statement) - 1))->kind == Statement::Kind::block;
  }

  void close(TokenSpan step, std::string_view brace) {
    edits_.push_back(insert_after(step.last(), fmt::format(" {}{}", barrier_, brace)));
  }

  static bool follows_barrier(Token first) {
    return first.previous().is(";") && statement_start(first.previous()).is("__syncthreads");
  }

  /// Puts `between` after the reads of an assignment and before its write, and `after` after that.
  void split_assignment(TokenSpan assignment, const std::string& before, const std::string& between,
                        const std::string& after) {
    const TokenSpan target(assignment.first(),
                           (*std::ranges::find_if(assignment, is_assignment)).next());
    // A macro's last statement takes its `;` from the caller.
    const bool is_open = !assignment.last().is(";");
    edits_.push_back(replace(
        target, fmt::format("{}{{ {}const auto next_value =", is_open ? "do " : "", before)));
    edits_.push_back(insert_after(
        assignment.last(), fmt::format("{} {} {} next_value;{} }}{}", is_open ? ";" : "", between,
                                       target.one_line(), after, is_open ? " while (0)" : "")));
  }

  /// `a[i] += a[i + n];` becomes read, barrier, write, barrier.
  void split(const LockstepStep& step, const std::string& opening) {
    const Statement& whole = *step.whole;
    if (whole.kind != Statement::Kind::branch || flow_.control_of(whole) == Divergence::uniform) {
      for (const Statement* part : step.parts) {
        split_assignment(part->whole, opening, barrier_, " " + barrier_);
      }
      return;
    }
    edits_.push_back(
        replace(TokenSpan(whole.whole.first(), whole.head.stop()),
                fmt::format("{{ {}const bool takes_part = {}; const unsigned step_lanes = "
                            "__ballot_sync({}, takes_part); if (takes_part",
                            opening, whole.head.one_line(), mask_)));
    for (const Statement* part : step.parts) {
      split_assignment(part->whole, "", "__syncwarp(step_lanes);", "");
    }
    close(whole.whole, " }");
  }

  const FunctionFlow& flow_;
  std::string mask_;
  std::string barrier_;
  std::vector<Edit>& edits_;
};

/// A class that can be added to in `volatile` memory need not have a copy from there.
void read_classes_in_place(const RuleContext& context, Changes& changes) {
  if (!has_kind(context.diagnostics, kinds::no_copy_constructor)) {
    return;
  }
  std::set<const Definition*> refused;
  const std::vector<Token> copies = context.code.find("next_value");
  const auto is_copy = [](Token name) {
    return name.previous().is("auto") && name.previous().previous().is("const");
  };
  for (const Token name : copies) {
    if (is_copy(name) && name.file().is_blamed(name)) {
      refused.insert(name.file().definition_at(name));
    }
  }
  for (const Token name : copies) {
    if (is_copy(name) && refused.contains(name.file().definition_at(name)) &&
        operand_ending_at(statement_end(name).previous()).first() == name.next().next()) {
      changes.push_back(change_at(
          name, Grade::review,
          "this type cannot be copied out of volatile memory, so the step reads as it writes; "
          "assumes that the lanes stay together from one barrier to the next",
          {replace(TokenSpan(name.previous().previous(), name), "auto&")}));
    }
  }
}

}  // namespace

Changes warp_lockstep(const RuleContext& context) {
  Changes changes;
  if (!has_independent_lanes(context.target)) {
    return changes;
  }
  read_classes_in_place(context, changes);
  Convergence& convergence = Convergence::of(context.code);
  for (const LockstepCandidate& candidate : lockstep_candidates(context.code)) {
    if (find_lockstep_runs(candidate, parse_block(candidate.function->body), any_index).empty()) {
      continue;
    }
    const FunctionFlow& flow = convergence.flow_of(*candidate.function);
    const LaneTest differs = [&](TokenSpan index) {
      return flow.of(index) >= Divergence::lane_index;
    };
    for (const LockstepRun& run : find_lockstep_runs(candidate, flow.body(), differs)) {
      const Token first = run.front().whole->whole.first();
      const WarpMask mask = convergence.lanes_at(first);
      std::vector<Edit> edits;
      BarrierWriter(flow, mask, edits).write(run);
      changes.push_back(barrier_change(first, mask, "these steps pass values through shared memory",
                                       std::move(edits)));
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
