#include "commands/port/warp/convergence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "commands/port/semantic/host_code.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "commands/port/warp/expression_fork.hpp"
#include "commands/port/warp/narrowing.hpp"
#include "commands/port/warp/opportunistic.hpp"
#include "util/lists.hpp"
#include "util/regex.hpp"

namespace cuready::port {
namespace {

constexpr std::string_view whole_warps =
    "blocks are one-dimensional, or a multiple of 32 threads wide";
constexpr std::string_view unseen_callers_agree =
    "callers that the tree does not show call with every lane that has not left the kernel";
constexpr std::string_view callers_agree =
    "each caller calls with every lane that has not left the kernel, or else the warp can hang";
constexpr std::string_view lambda_agrees =
    "every lane that reaches this statement runs its lambda, and as often as the others";
constexpr int deepest_call_chain = 64;
/// A function with more callers keeps its parameters, so that the patch stays small.
constexpr std::size_t most_callers = 64;
constexpr std::size_t most_uses_of_a_method = 8;

/// Programs side by side often reuse a name. A file that is included keeps all its callers.
bool is_private_to_its_file(const Definition& definition, const CodeIndex& code) {
  const CodeFile& file = definition.name.file();
  const std::string_view name = definition.name.text();
  return file.kind() == FileKind::cuda && code.definitions(name).size() > 1 &&
         file.find(name).size() > 1 && !code.is_included(file);
}

/// Host code cannot call a function that is for the device alone, so there the name means another.
void drop_host_namesakes(std::string_view name, const CodeIndex& code, std::vector<Token>& uses) {
  bool has_host_namesake = false;
  for (const Definition* definition : code.definitions(name)) {
    if (is_surely_host_code(code, definition->name)) {
      has_host_namesake = true;
    } else if (!definition->is_device_only()) {
      return;
    }
  }
  std::erase_if(uses, [&](Token use) {
    return (has_host_namesake || use.file().definition_at(use) != nullptr) &&
           is_surely_host_code(code, use);
  });
}

/// Where the name may mean this definition.
std::vector<Token> uses_that_may_mean(const Definition& definition, const CodeIndex& code) {
  const std::string_view name = definition.name.text();
  std::vector<Token> uses;
  if (is_private_to_its_file(definition, code)) {
    uses = definition.name.file().find(name);
  } else {
    uses = code.find(name);
    for (const Definition* other : code.definitions(name) | std::views::take(most_callers)) {
      if (is_private_to_its_file(*other, code)) {
        std::erase_if(uses, [&](Token use) { return &use.file() == &other->name.file(); });
      }
    }
  }
  if (definition.is_device_only()) {
    drop_host_namesakes(name, code, uses);
  }
  if (is_method(definition.name)) {  // These are variables of the same name.
    std::erase_if(uses, [](Token use) { return !call_opener(use) && !qualifier_of(use); });
  }
  return uses;
}

bool is_device_helper(const Definition& definition) {
  return definition.is_macro() ? bool(definition.parameters)
                               : !definition.is_kernel() && !is_method(definition.name) &&
                                     !definition.specifiers().has("__host__");
}

/// Whether the use surely means the project's helper, and could take one more argument.
bool can_take_mask(Token use, const CodeIndex& code) {
  const Definition* around = use.file().definition_at(use);
  static const Regex intrinsic(
      R"(__(?:shfl\w*|any|all|ballot|activemask|syncwarp|syncthreads\w*|ld[gc]\w*|\w+_sync))");
  const bool may_be_built_in = intrinsic.match(use.text()) ||
                               qualifier_of(use).is_any({"std", "cub", "thrust", "cg"}) ||
                               use.is_any({"atomicAdd", "atomicSub", "atomicMin", "atomicMax",
                                           "atomicInc", "min", "max", "any", "all"});
  if (may_be_built_in || is_member(use) || !call_opener(use)) {
    return is_in_guard(use);
  }
  return around == nullptr || around->name != use ||
         (is_device_helper(*around) && !is_surely_host_code(code, use));
}

/// In a function that a macro defines, with no decision before it.
bool opens_generated_function(const Definition& around, Token site) {
  Token brace = site.enclosing();
  while (brace.is_any({"(", "["})) {
    brace = brace.enclosing();
  }
  return around.is_macro() && brace.is("{") && brace.previous().is_any({")", "const"}) &&
         TokenSpan(statement_start(brace), brace)
             .find({"__device__", "inline", "__forceinline__"}) &&
         !TokenSpan(brace, site).find({"if", "for", "while", "do", "switch", "?", "&&", "||"});
}

/// Whether these uses all mean one method of the project's, which could take one more parameter.
bool is_lone_method(const std::vector<Token>& uses, const CodeIndex& code) {
  const auto methods = code.definitions(uses.front().text());
  const auto is_surely_own = [](Token use) {
    const CodeFile& file = use.file();
    return call_opener(use) && !use.in_directive() && !file.mentions("cub") &&
           !file.mentions("thrust") && !file.mentions("cooperative_groups") &&
           !TokenSpan(statement_start(use), use).has("virtual");
  };
  return methods.size() == 1 && is_method(methods[0]->name) && !methods[0]->name.is("operator") &&
         !methods[0]->specifiers().has("__host__") && uses.size() <= most_uses_of_a_method &&
         std::ranges::all_of(uses, is_surely_own);
}

}  // namespace

const FunctionFlow& Convergence::flow_of(const Definition& definition) {
  if (!chosen_flows_.contains(&definition)) {
    const FunctionFlow& flow = flows_.of(definition, entry_of(definition).parameters);
    chosen_flows_.try_emplace(&definition, &flow);
  }
  return *chosen_flows_.at(&definition);
}

Convergence::Entry& Convergence::entry_of(const Definition& definition) {
  if (definition.is_kernel()) {
    return launch_;
  }
  const CodeFile* const own_file =
      is_private_to_its_file(definition, code_) ? &definition.name.file() : nullptr;
  // The entry starts as `varying`, which is what a recursive call finds.
  const auto [entry, added] = entries_.try_emplace({definition.name.text(), own_file});
  if (added && depth_ < deepest_call_chain) {
    ++depth_;
    std::vector<Token> uses = uses_that_may_mean(definition, code_);
    entry->second = join_calls(definition, uses);
    entry->second.uses = std::move(uses);
    --depth_;
  }
  return entry->second;
}

Convergence::Entry Convergence::join_calls(const Definition& definition,
                                           const std::vector<Token>& uses) {
  Entry entry{.control = Divergence::uniform};
  bool called = false;
  bool escapes = false;
  // Methods of several classes share a name, and a call of one says nothing of the others.
  const bool is_unambiguous =
      !is_method(definition.name) || code_.definitions(definition.name.text()).size() == 1;
  for (const Token use : uses) {
    const Definition* caller = use.file().definition_at(use);
    if (caller == nullptr || !caller->body.holds(use)) {
      continue;
    }
    if (!call_opener(use) && definition.parameters) {
      escapes = true;
      continue;
    }
    if (is_surely_host_code(code_, use)) {
      continue;
    }
    // One overload that calls another adds only its own divergence.
    const bool overload = caller->name.is(use.text());
    const FunctionFlow& flow = overload ? flows_.of(*caller, entry.parameters) : flow_of(*caller);
    const Divergence entered = overload ? Divergence::uniform : entry_of(*caller).control;
    entry.control = combine(entry.control, combine(entered, control_within(flow, use)));
    entry.has_unseen_callers |= !overload && entry_of(*caller).has_unseen_callers;
    entry.is_called_by_some_lanes |= is_unambiguous && !overload &&
                                     (entry_of(*caller).is_called_by_some_lanes ||
                                      flow.is_behind_lane_test(use, Statement::Kind::branch) ||
                                      flow.is_behind_lane_test(use, Statement::Kind::loop));
    const std::vector<TokenSpan> given = arguments(call_opener(use));
    for (std::size_t position = 0; position < given.size(); ++position) {
      const Divergence spread = flow.of(given[position]);
      if (position == entry.parameters.size()) {
        entry.parameters.push_back(spread);
      }
      entry.parameters[position] = either(entry.parameters[position], spread);
    }
    called = called || !overload;
  }
  if (escapes || !called) {
    entry.has_unseen_callers = true;
    entry.parameters.clear();
  }
  return entry;
}

Divergence Convergence::control_within(const FunctionFlow& flow, Token site) const {
  const std::vector<const Statement*> path = flow.body().path_to(site);
  const Statement& last = *path.back();
  Divergence control = control_in_expression(flow, code_, last, site).unaided();
  for (const Statement* statement : path) {
    control = combine(control, flow.skips_over(*statement));
    if (statement != &last || last.kind != Statement::Kind::branch) {
      control = combine(control, flow.control_of(*statement));
    }
  }
  return control;
}

WarpMask Convergence::pass_mask_in(const std::vector<Token>& uses) {
  WarpMask mask{.expression = std::string(mask_parameter)};
  bool is_called = false;
  for (const Token use : uses) {
    const Definition* around = use.file().definition_at(use);
    if (around != nullptr && around->body.holds(use)) {
      const WarpMask given = is_surely_host_code(code_, use) ? WarpMask::full() : mask_at(use);
      if (given.is_unknown()) {
        return given;
      }
      is_called = is_called || !around->name.is(use.text());
      mask.assumption = std::max(mask.assumption, given.assumption);
      append(mask.edits, given.edits);
      mask.edits.push_back(prepend_argument(call_opener(use), given.expression));
    } else if (!is_in_guard(use)) {
      mask.edits.push_back(prepend_argument(
          call_opener(use),
          fmt::format("{}{}", use.in_directive() ? "" : "unsigned ", mask_parameter)));
    }
  }
  drop_repeats(mask.edits);
  return is_called ? mask : WarpMask::unknown();
}

WarpMask Convergence::mask_from_callers(Entry& entry) {
  if (entry.control != Divergence::varying) {
    WarpMask mask = WarpMask::full();
    if (entry.has_unseen_callers) {
      mask.assumption = unseen_callers_agree;
    } else if (entry.control == Divergence::per_warp) {
      mask.assumption = whole_warps;
    }
    return mask;
  }
  if (entry.is_being_asked && &entry != asked_) {
    return WarpMask::unknown();  // Two functions call each other, and neither may get a mask.
  }
  if (!entry.mask) {
    const Entry* const outer = std::exchange(asked_, &entry);
    entry.is_being_asked = true;
    // A call that this function makes to itself, or to its own overload, passes the parameter on.
    entry.mask = {.expression = std::string(mask_parameter)};
    const auto takes_mask = [&](Token use) { return can_take_mask(use, code_); };
    const bool can_pass =
        !entry.uses.empty() && entry.uses.size() <= most_callers &&
        (std::ranges::all_of(entry.uses, takes_mask) || is_lone_method(entry.uses, code_));
    entry.mask = can_pass ? pass_mask_in(entry.uses) : WarpMask::unknown();
    if (entry.mask->is_unknown() && !entry.is_called_by_some_lanes) {
      entry.mask = WarpMask::full();
      entry.mask->assumption = callers_agree;
    }
    entry.is_being_asked = false;
    asked_ = outer;
  }
  return *entry.mask;
}

WarpMask Convergence::mask_on_entry(const Definition& definition) {
  if (TokenSpan::inside(definition.parameters).has(mask_parameter)) {
    return {.expression = std::string(mask_parameter)};
  }
  if (const auto declared = declared_entry_mask(definition)) {
    return *declared;
  }
  WarpMask mask = mask_from_callers(entry_of(definition));
  const bool is_guess = mask.is_unknown() || mask.assumption == unseen_callers_agree ||
                        mask.assumption == callers_agree;
  return is_guess ? mask_of_whoever_enters(definition, code_).value_or(mask) : mask;
}

WarpMask Convergence::mask_at(Token site) {
  const Definition* definition = site.file().definition_at(site);
  if (definition == nullptr || !definition->body.holds(site)) {
    return WarpMask::unknown();
  }
  if (opens_generated_function(*definition, site)) {
    return {.expression = WarpMask::full().expression, .assumption = unseen_callers_agree};
  }
  const FunctionFlow& flow = flow_of(*definition);
  const std::vector<const Statement*> path = flow.body().path_to(site);
  const Statement& last = *path.back();
  WarpMask mask = mask_on_entry(*definition);
  if (mask.is_unknown()) {
    return mask;
  }
  const ExpressionControl within = control_in_expression(flow, code_, last, site);
  const Divergence control = combine(within.control, narrow_along(flow, path, mask));
  if (within.fork &&
      (path.size() < 2 || !mask.narrow(*within.fork, *path[path.size() - 2], last))) {
    return WarpMask::unknown();
  }
  if (control == Divergence::per_warp && mask.assumption.empty()) {
    mask.assumption = whole_warps;
  }
  if (last.kind == Statement::Kind::simple && TokenSpan(last.whole.first(), site).has("{")) {
    mask.assumption = lambda_agrees;
  }
  return control == Divergence::varying ? WarpMask::unknown() : mask;
}

bool has_independent_lanes(const PortTarget& target) {
  constexpr int volta = 70;
  return std::ranges::any_of(target.archs, [](const Arch& arch) { return arch.number >= volta; });
}

}  // namespace cuready::port
