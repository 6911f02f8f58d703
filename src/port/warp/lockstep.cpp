#include "port/warp/lockstep.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "port/code/syntax.hpp"
#include "util/text.hpp"

namespace cuready::port {
namespace {

/// `array[index]`, or `array[row][index]` with the row as part of the array.
struct Element {
  std::string array;
  Span index;
  Token last;
};

std::optional<Element> element_at(Token name) {
  if (!name.is_identifier() || is_member(name) || !name.next().is("[")) {
    return std::nullopt;
  }
  Token opener = name.next();
  while (opener.skip().is("[")) {
    opener = opener.skip();
  }
  return Element{Span(name, opener).compact(), Span::inside(opener), opener.partner()};
}

/// `volatile float* mine = data + lane;`, whose element 0 is the lane's own.
bool is_offset_pointer(Token declared) {
  return declared.next().is("=") && Span(declared, statement_end(declared)).find({"+", "&"});
}

class RunFinder {
 public:
  RunFinder(const LockstepCandidate& candidate, const LaneTest& differs) {
    for (const Token token : candidate.function->body) {
      const auto element = element_at(token);
      if (!element || !is_assignment(element->last.next())) {
        continue;
      }
      const auto array = std::ranges::find(candidate.arrays, token.text(), &Token::text);
      if (array != candidate.arrays.end() && *array != token &&
          (element->index.text() == "0" ? is_offset_pointer(*array) : differs(element->index))) {
        own_indices_[element->array].insert(element->index.compact());
      }
    }
  }

  std::vector<LockstepRun> find(const Statement& body) {
    if (!own_indices_.empty()) {
      visit(body);
    }
    return std::move(runs_);
  }

 private:
  using Kind = Statement::Kind;

  [[nodiscard]] bool is_own(const Element& element) const {
    const auto indices = own_indices_.find(element.array);
    return indices != own_indices_.end() && indices->second.contains(element.index.compact());
  }

  /// For `a[own + n]`, `a[own - n]` or `a[own ^ n]`, the operator and what follows it.
  [[nodiscard]] Span distance_of(const Element& element) const {
    const auto own = own_indices_.find(element.array);
    if (own != own_indices_.end() && own->second.contains("0")) {
      return is_own(element) ? Span() : element.index;
    }
    for (Token token = element.index.first(); element.index.holds(token); token = token.skip()) {
      if (token.is_any({"+", "-", "^"}) &&
          is_own({element.array, Span(element.index.first(), token), {}})) {
        return {token, element.index.stop()};
      }
    }
    return {};
  }

  [[nodiscard]] std::vector<Span> neighbour_reads(Span tokens) const {
    std::vector<Span> distances;
    for (const Token token : tokens) {
      const auto element = element_at(token);
      if (element && !is_assignment(element->last.next()) && !distance_of(*element).empty()) {
        distances.push_back(distance_of(*element));
      }
    }
    return distances;
  }

  [[nodiscard]] bool writes_own(Span tokens) const {
    return std::ranges::any_of(tokens, [&](Token token) {
      const auto element = element_at(token);
      return element && is_assignment(element->last.next()) && is_own(*element);
    });
  }

  [[nodiscard]] bool is_disjoint(const Statement& branch) const {
    const std::vector<Span> distances = neighbour_reads(branch.whole);
    return !distances.empty() && std::ranges::all_of(distances, [&](Span distance) {
      const std::string bound = "<" + Span(distance.first().next(), distance.stop()).compact();
      return distance.first().is("+") && branch.head.unwrapped().compact().ends_with(bound) &&
             !branch.head.has("||");
    });
  }

  [[nodiscard]] std::optional<LockstepStep> step_of(const Statement& statement) const {
    const bool guarded = statement.kind == Kind::branch && statement.children.size() == 1;
    const Statement& inner = guarded ? statement.children.front() : statement;
    LockstepStep step{.whole = &statement};
    if (inner.kind == Kind::block && guarded) {
      for (const Statement& part : inner.children) {
        step.parts.push_back(&part);
      }
    } else {
      step.parts.push_back(&inner);
    }
    std::erase_if(step.parts, [](const Statement* part) { return is_filler(*part); });
    if (!std::ranges::all_of(step.parts, is_plain) || statement.whole.crosses_branches()) {
      return std::nullopt;
    }
    step.reads = !neighbour_reads(statement.whole).empty();
    step.writes = writes_own(statement.whole);
    step.disjoint = guarded && is_disjoint(statement);
    const bool splittable = step.parts.size() == 1 && writes_first(*step.parts.front());
    const bool usable = step.disjoint || step.reads != step.writes || splittable;
    return usable && (step.reads || step.writes) ? std::optional(step) : std::nullopt;
  }

  [[nodiscard]] bool writes_first(const Statement& simple) const {
    const Token operation = *std::ranges::find_if(simple.whole, is_assignment);
    return simple.whole.holds(operation) && !simple.whole.find_outer({","}) &&
           writes_own({simple.whole.first(), operation.next()});
  }

  static bool is_plain(const Statement* statement) {
    const Span tokens = statement->whole;
    return statement->kind == Kind::simple && tokens.last().is(";") &&
           !tokens.find({"return", "break", "continue", "__syncthreads"});
  }

  /// What old code put between the steps for the emulator or the optimiser.
  static bool is_filler(const Statement& statement) {
    const Span tokens = statement.whole;
    const bool emulator_only = tokens.size() == 2 && tokens.first().is("EMUSYNC");
    return tokens.size() <= 1 || emulator_only ||
           tokens.first().is_any({"__threadfence_block", "__threadfence"});
  }

  /// One array read at several distances, or at one that the loop halves or doubles.
  void keep_if_lockstep(const LockstepRun& run, const Statement* loop) {
    std::set<std::string> distances;
    bool changes_each_turn = false;
    for (const LockstepStep& step : run) {
      for (const Span distance : neighbour_reads(step.whole->whole)) {
        distances.insert(distance.compact());
        changes_each_turn = changes_each_turn || (loop != nullptr && is_stepped(*loop, distance));
      }
    }
    const auto reading = std::ranges::count_if(run, &LockstepStep::reads);
    const auto first_read = std::ranges::find_if(run, &LockstepStep::reads);
    const bool feeds_later_read =
        std::any_of(first_read, run.end(), [](const auto& step) { return step.writes; });
    if (feeds_later_read && (changes_each_turn || (reading > 1 && distances.size() > 1))) {
      runs_.push_back(run);
    }
  }

  static bool is_stepped(const Statement& loop, Span distance) {
    const bool geometric =
        loop.head.find({">>=", "<<=", "/=", "*=", ">>", "<<"}) || distance.has("<<");
    return geometric && std::ranges::any_of(distance, [&](Token name) {
             return name.is_identifier() && loop.head.has(name.text());
           });
  }

  static bool has_barrier(const Statement& loop) {
    return std::ranges::any_of(loop.whole, [](Token token) {
      return token.is_identifier() && contains(to_lower(token.text()), "sync") &&
             !token.is("EMUSYNC");
    });
  }

  void visit_sequence(std::span<const Statement> statements, const Statement* loop) {
    LockstepRun run;
    for (const Statement& statement : statements) {
      const auto step = step_of(statement);
      const bool whole_reduction = step && step->parts.size() > 1 && !step->disjoint;
      if (step && !whole_reduction) {
        run.push_back(*step);
      } else if (!is_filler(statement) && !is_arithmetic(statement)) {
        keep_if_lockstep(std::exchange(run, {}), loop);
        visit(statement);
      }
    }
    keep_if_lockstep(run, loop);
  }

  /// Work on registers between two steps.
  static bool is_arithmetic(const Statement& statement) {
    return is_plain(&statement) && std::ranges::any_of(statement.whole, is_assignment) &&
           !statement.whole.find({"[", "("});
  }

  void visit(const Statement& statement) {
    if (statement.kind == Kind::block) {
      visit_sequence(statement.children, nullptr);
    } else if (statement.kind == Kind::loop && !has_barrier(statement)) {
      const Statement& body = statement.children.front();
      visit_sequence(body.kind == Kind::block ? body.children : statement.children, &statement);
    } else {
      for (const Statement& child : statement.children) {
        visit(child);
      }
    }
  }

  std::map<std::string, std::set<std::string>> own_indices_;
  std::vector<LockstepRun> runs_;
};

}  // namespace

std::vector<LockstepRun> find_lockstep_runs(const LockstepCandidate& candidate,
                                            const Statement& body, const LaneTest& differs) {
  return RunFinder(candidate, differs).find(body);
}

}  // namespace cuready::port
