#include "commands/port/warp/function_flow.hpp"

#include <algorithm>
#include <utility>

#include "commands/port/syntax/syntax.hpp"

namespace cuready::port {
namespace {

/// Nested loops are run again until their variables settle; this keeps the total linear.
constexpr std::size_t steps_per_token = 8;

bool defeats_flow_analysis(TokenSpan body) {
  return std::ranges::any_of(body, [](Token token) {
    return token.is("goto") || (token.is_any({"{", "("}) && !token.partner());
  });
}

bool is_switch(const Statement& statement) {
  return statement.whole.first().is("switch");
}

void widen_jump(std::optional<Divergence>& jump, std::optional<Divergence> other) {
  if (other) {
    jump = combine(jump.value_or(Divergence::uniform), *other);
  }
}

}  // namespace

void FunctionFlow::Effect::add(const Effect& other) {
  merge(written, other.written);
  widen_jump(leaves_loop, other.leaves_loop);
  widen_jump(returns, other.returns);
}

Divergence FunctionFlow::Effect::jumps() const {
  return combine(leaves_loop.value_or(Divergence::uniform), returns.value_or(Divergence::uniform));
}

void FunctionFlow::Effect::depend_on(Divergence control) {
  if (control == Divergence::uniform) {
    return;
  }
  for (auto& [name, spread] : written) {
    spread = combine(spread, control);
  }
  widen_jump(leaves_loop, leaves_loop ? std::optional(control) : std::nullopt);
  widen_jump(returns, returns ? std::optional(control) : std::nullopt);
}

FunctionFlow::FunctionFlow(const Definition& definition, const CodeIndex& code,
                           std::span<const Divergence> parameters)
    : definition_(definition),
      code_(code),
      body_(parse_block(definition.body)),
      sees_outside_variables_(definition.is_macro() || is_method(definition.name)),
      gave_up_(defeats_flow_analysis(definition.body)),
      steps_left_(steps_per_token * (definition.body.size() + 1)),
      uses_(definition.body.size()) {
  Variables variables;
  // The parameters of its own template, and of its class's.
  const Token scope = definition.name.enclosing();
  for (const TokenSpan head : {definition.specifiers(), TokenSpan(statement_start(scope), scope)}) {
    for (const Token name : head) {
      variables[name.text()] = Divergence::uniform;
    }
  }
  const std::vector<Token> names = definition.parameter_names();
  for (std::size_t position = 0; position < names.size(); ++position) {
    variables[names[position].text()] =
        position < parameters.size() ? parameters[position] : Divergence::varying;
  }
  run(body_, variables);
  readings_.clear();
}

Divergence FunctionFlow::of(TokenSpan expression) const {
  return spread_of(expression, code_, [&](Token name) {
    const bool is_followed = !gave_up_ && definition_.body.holds(name);
    return is_followed ? uses_[place_of(name)].value_or(Divergence::varying) : Divergence::varying;
  });
}

Divergence FunctionFlow::control_of(const Statement& statement) const {
  const auto found = controls_.find(&statement);
  return found == controls_.end() ? Divergence::uniform : found->second;
}

bool FunctionFlow::is_behind_lane_test(Token site, Statement::Kind kind) const {
  const auto names_lane = [&](Token token) {
    return token.is("threadIdx") || of({token, token.next()}) == Divergence::lane_index;
  };
  bool is_followed = true;
  for (const Statement* statement : body_.path_to(site)) {
    const TokenSpan test = statement->head;
    // Under a macro that opens a loop, any index may be that loop's.
    const bool differs = !is_followed || control_of(*statement) == Divergence::varying;
    if (statement->kind == kind && differs && !test.holds(site) &&
        (test.has("[") || std::ranges::any_of(test, names_lane))) {
      return true;
    }
    is_followed =
        is_followed && (statement->kind != Statement::Kind::opaque || is_switch(*statement));
  }
  return false;
}

Divergence FunctionFlow::jumps_out_of(const Statement& statement) const {
  const auto found = jumps_.find(&statement);
  return found == jumps_.end() ? Divergence::uniform : found->second;
}

bool FunctionFlow::may_leave(const Statement& loop) const {
  const auto leaves = [&](TokenSpan tokens) {
    return tokens.has("break") || (tokens.has("return") && !definition_.is_kernel());
  };
  return leaves(loop.whole) || std::ranges::any_of(loop.whole, [&](Token name) {
           const Definition* macro = name.is_identifier() ? macro_named(code_, name) : nullptr;
           return macro != nullptr && leaves(macro->body);
         });
}

Divergence FunctionFlow::skips_over(const Statement& statement) const {
  const auto found = skips_.find(&statement);
  return gave_up_                ? Divergence::varying
         : found == skips_.end() ? Divergence::uniform
                                 : found->second;
}

std::size_t FunctionFlow::place_of(Token token) const {
  return token.index() - definition_.body.first().index();
}

Divergence FunctionFlow::of_outside_name(Token name) const {
  return !sees_outside_variables_ || looks_constant(name) ? Divergence::uniform
                                                          : Divergence::varying;
}

void FunctionFlow::observe(TokenSpan expression, const Variables& variables) {
  for (const Token name : expression) {
    if (name.is_identifier() && definition_.body.holds(name)) {
      const auto known = variables.find(name.text());
      const Divergence spread = known == variables.end() ? of_outside_name(name) : known->second;
      std::optional<Divergence>& seen = uses_[place_of(name)];
      seen = either(seen.value_or(spread), spread);
    }
  }
}

bool FunctionFlow::merge(Variables& variables, const Variables& written) {
  bool changed = false;
  for (const auto& [name, spread] : written) {
    const auto [entry, added] = variables.try_emplace(name, spread);
    const Divergence wider = either(entry->second, spread);
    changed = std::exchange(entry->second, wider) != wider || added || changed;
  }
  return changed;
}

void FunctionFlow::end_scope(TokenSpan declaration, const Variables& outer, Variables& inner,
                             Effect& effect) {
  for (const Token name : reading_of(declaration).declared) {
    if (outer.contains(name.text())) {
      inner[name.text()] = effect.written[name.text()] = Divergence::varying;
    } else {
      inner.erase(name.text());
      effect.written.erase(name.text());
    }
  }
}

FunctionFlow::Effect FunctionFlow::run(const Statement& statement, Variables& variables) {
  gave_up_ = gave_up_ || steps_left_ == 0;
  if (gave_up_) {
    return {};
  }
  --steps_left_;
  Effect effect = run_by_kind(statement, variables);
  jumps_[&statement] = combine(jumps_[&statement], effect.jumps());
  return effect;
}

FunctionFlow::Effect FunctionFlow::run_by_kind(const Statement& statement, Variables& variables) {
  switch (statement.kind) {
    case Statement::Kind::block:
      return run_block(statement, variables);
    case Statement::Kind::branch:
      return run_branch(statement, variables);
    case Statement::Kind::loop:
      return run_loop(statement, variables);
    case Statement::Kind::opaque:
      return is_switch(statement) ? run_switch(statement, variables)
                                  : run_opaque(statement, variables);
    case Statement::Kind::simple:
      break;
  }
  return run_simple(statement.whole, variables);
}

FunctionFlow::Effect FunctionFlow::jumps_in(TokenSpan statement) const {
  Effect effect;
  const auto note = [&](TokenSpan tokens, Divergence spread) {
    if (tokens.find({"break", "continue"})) {
      widen_jump(effect.leaves_loop, spread);
    }
    if (tokens.has("return") && !definition_.is_kernel()) {
      widen_jump(effect.returns, spread);
    }
  };
  note(statement, statement.has("{") ? Divergence::varying : Divergence::uniform);
  if (const Definition* macro = macro_named(code_, statement.first())) {
    note(macro->body, Divergence::varying);
  }
  return effect;
}

const FunctionFlow::Reading& FunctionFlow::reading_of(TokenSpan statement) {
  const auto [known, is_new] = readings_.try_emplace({statement.first(), statement.stop()});
  if (is_new) {
    known->second = {.jumps = jumps_in(statement),
                     .declared = declared_variables(statement),
                     .writes = writes_in(statement, code_)};
  }
  return known->second;
}

FunctionFlow::Effect FunctionFlow::run_simple(TokenSpan statement, Variables& variables) {
  const auto& [jumps, declared, writes] = reading_of(statement);
  Effect effect = jumps;
  observe(declared.empty() ? statement : TokenSpan(), variables);
  for (const Token name : declared) {
    const bool shared = statement.has("__shared__") && !statement.has("volatile");
    if (!name.next().is("=")) {
      variables[name.text()] = shared ? Divergence::uniform : Divergence::varying;
    }
  }
  const bool in_every_build = statement.first().branch() == definition_.body.first().branch();
  for (const Write& write : writes) {
    observe(write.source, variables);
    Divergence spread = write.source.empty() ? Divergence::varying : of(write.source);
    const auto old = variables.find(write.variable.text());
    if (old != variables.end() && !(write.replaces && in_every_build)) {
      spread = either(spread, old->second);
    }
    variables[write.variable.text()] = spread;
    merge(effect.written, {{write.variable.text(), spread}});
  }
  observe(statement, variables);
  return effect;
}

FunctionFlow::Effect FunctionFlow::run_block(const Statement& block, Variables& variables) {
  const Variables outer = variables;
  Effect effect;
  for (const Statement& child : block.children) {
    if (child.whole.first().is_any({"case", "default"})) {
      merge(variables, outer);
    }
    skips_[&child] = combine(skips_[&child], effect.jumps());
    Effect of_child = run(child, variables);
    of_child.depend_on(effect.jumps());
    effect.add(of_child);
  }
  for (const Statement& child : block.children) {
    if (child.kind == Statement::Kind::simple) {
      end_scope(child.whole, outer, variables, effect);
    }
  }
  return effect;
}

FunctionFlow::Effect FunctionFlow::run_branch(const Statement& branch, Variables& variables) {
  Effect effect = run_simple(branch.head, variables);
  Divergence& control = controls_[&branch];
  control = combine(control, of(branch.head));
  for (const Statement& arm : branch.children) {
    Variables inside = variables;
    Effect of_arm = run(arm, inside);
    of_arm.depend_on(control);
    effect.add(of_arm);
  }
  merge(variables, effect.written);
  return effect;
}

FunctionFlow::Effect FunctionFlow::run_switch(const Statement& choice, Variables& variables) {
  Effect effect = run_branch(choice, variables);
  if (!choice.whole.has("continue")) {
    effect.leaves_loop.reset();
  }
  return effect;
}

FunctionFlow::Effect FunctionFlow::run_loop(const Statement& loop, Variables& variables) {
  const std::vector<TokenSpan> clauses = loop.head.split(";");
  const bool counted = clauses.size() == 3;
  if (!counted && loop.whole.first().is("for")) {
    return run_opaque(loop, variables);
  }
  const Variables outer = variables;
  const TokenSpan start = counted ? clauses[0] : TokenSpan();
  const TokenSpan test = counted ? clauses[1] : loop.head;
  Effect effect = run_simple(start, variables);
  Effect turns;
  Divergence& control = controls_[&loop];
  do {
    Variables inside = variables;
    turns.add(run_simple(test, inside));
    turns.add(run(loop.children.front(), inside));
    turns.add(run_simple(counted ? clauses[2] : TokenSpan(), inside));
    control = combine(combine(control, of(test)), turns.jumps());
  } while (merge(variables, turns.written));
  turns.depend_on(control);
  turns.leaves_loop.reset();
  merge(variables, turns.written);
  effect.add(turns);
  end_scope(start, outer, variables, effect);
  return effect;
}

FunctionFlow::Effect FunctionFlow::run_opaque(const Statement& statement, Variables& variables) {
  controls_[&statement] = Divergence::varying;
  Effect effect = run_simple(statement.whole, variables);
  effect.depend_on(Divergence::varying);
  merge(variables, effect.written);
  observe(statement.whole, variables);
  return effect;
}

}  // namespace cuready::port
