#include "port/warp/lockstep.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "port/code/syntax.hpp"
#include "port/warp/effects.hpp"
#include "util/lists.hpp"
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

class RunFinder {
 public:
  RunFinder(const Definition& function, const FunctionFlow& flow) : flow_(flow) {
    std::set<std::string_view> names;
    for (const Token name : shared_arrays(function)) {
      names.insert(name.text());
    }
    for (const Token token : function.body) {
      const auto element = names.contains(token.text()) ? element_at(token) : std::nullopt;
      if (element && is_assignment(element->last.next()) &&
          flow.of(element->index) >= Spread::lane_index) {
        own_indices_[element->array].insert(element->index.compact());
      }
    }
  }

  std::vector<LockstepRun> find() {
    if (!own_indices_.empty()) {
      visit(flow_.body());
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

  const FunctionFlow& flow_;
  std::map<std::string, std::set<std::string>> own_indices_;
  std::vector<LockstepRun> runs_;
};

}  // namespace

std::vector<Token> shared_arrays(const Definition& function) {
  std::vector<Token> names;
  for (const Token token : function.whole) {
    if (token.is_any({"volatile", "__shared__"})) {
      const Span declaration = Span(
          token, token.enclosing().is("(") ? token.enclosing().partner() : statement_end(token));
      const std::vector<Token> declared = declared_variables(declaration);
      const bool parameter = token.enclosing().is("(") && !declared.empty();
      names.insert(names.end(), declared.begin(),
                   parameter ? declared.begin() + 1 : declared.end());
    }
  }
  for (const Token token : function.name.file().find("__shared__")) {
    if (!token.enclosing()) {
      append(names, declared_variables({token, statement_end(token)}));
    }
  }
  return names;
}

std::vector<const Definition*> lockstep_candidates(const CodeIndex& code) {
  std::vector<const Definition*> candidates;
  for (const CodeFile* file : code.files()) {
    if (!file->mentions("volatile") && !file->mentions("__shared__")) {
      continue;
    }
    for (const Definition& function : file->definitions()) {
      if (function.specifiers().find({"__device__", "__global__"}) &&
          file->reaches_device(function.name) && !function.body.has("__syncwarp")) {
        candidates.push_back(&function);
      }
    }
  }
  return candidates;
}

std::vector<LockstepRun> find_lockstep_runs(const Definition& function, const FunctionFlow& flow) {
  return RunFinder(function, flow).find();
}

}  // namespace cuready::port
