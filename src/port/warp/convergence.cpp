#include "port/warp/convergence.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "port/code/edits.hpp"
#include "port/code/syntax.hpp"

namespace cuready::port {
namespace {

constexpr std::string_view full_mask = "0xffffffff";
constexpr int deepest_call_chain = 64;

WarpMask active_lanes() {
  return {"__activemask()",
          "the lanes that should take part arrive together, which __activemask() does not enforce"};
}

/// Whether evaluating it twice gives the same answer: it reads no memory and calls nothing.
bool is_repeatable(Span condition) {
  return std::ranges::none_of(condition, [](Token token) {
    const Token before = token.previous();
    const bool after_operand = before.is_identifier() || before.kind() == TokenKind::number;
    return is_assignment(token) || token.is_any({"[", "->", "++", "--", ";", ","}) ||
           (token.is("*") && !after_operand && !before.is(")")) ||
           (token.is_identifier() && call_opener(token));
  });
}

bool can_take_ballot_before(const Statement& branch, const Statement& parent) {
  return branch.kind == Statement::Kind::branch && parent.kind == Statement::Kind::block &&
         !branch.whole.first().in_directive() && is_repeatable(branch.head) &&
         !Span(branch.whole.first(), branch.head.stop()).crosses_branches();
}

/// Narrows `mask` to the lanes that take one arm of `branch`.
void narrow_to_arm(WarpMask& mask, const Statement& branch, bool else_arm, Span body) {
  const Token keyword = branch.whole.first();
  const Token earlier = statement_start(keyword.previous());
  const bool declared = keyword.previous().is(";") && earlier.is("const") &&
                        earlier.next().next().text().starts_with("lanes_in_if");
  std::string name(earlier.next().next().text());
  if (!declared) {
    const auto number = std::ranges::count(Span(body.first(), keyword), "if", &Token::text) + 1;
    name = fmt::format("lanes_in_if{}", number);
    const bool boolean =
        bool(branch.head.find_outer({"<", "<=", ">", ">=", "==", "!=", "&&", "||"}));
    const std::string test = branch.head.one_line();
    const std::string gap =
        keyword.starts_line() ? fmt::format("\n{}", indentation_of(keyword)) : " ";
    mask.edits.push_back(insert_before(
        keyword, fmt::format("const unsigned {} = __ballot_sync({}, {});{}", name, mask.expression,
                             boolean ? test : "!!(" + test + ")", gap)));
  }
  if (else_arm) {
    name = mask.is_full() ? "~" + name : fmt::format("({} & ~{})", mask.expression, name);
  }
  mask.expression = name;
}

bool is_private_to_its_file(const Definition& definition) {
  return definition.name.file().kind() == FileKind::cuda &&
         definition.name.file().find(definition.name.text()).size() > 1;
}

}  // namespace

bool WarpMask::is_full() const {
  return expression == full_mask;
}

std::string WarpMask::explain(std::string_view summary) const {
  return assumption.empty() ? std::string(summary)
                            : fmt::format("{}; assumes that {}", summary, assumption);
}

const FunctionFlow& Convergence::flow_of(const Definition& definition) {
  if (!flows_.contains(&definition)) {
    const std::vector<Spread> parameters = entry_of(definition).parameters;
    flows_.try_emplace(&definition, std::make_unique<FunctionFlow>(definition, code_, parameters));
  }
  return *flows_.at(&definition);
}

const Convergence::Entry& Convergence::entry_of(const Definition& definition) {
  constexpr std::size_t most_parameters = 256;
  static const Entry launch{Spread::uniform, std::vector(most_parameters, Spread::uniform)};
  if (definition.is_kernel()) {
    return launch;
  }
  // Programs side by side often reuse a name. A file that is included keeps all its callers.
  const std::string_view name = definition.name.text();
  const CodeFile& file = definition.name.file();
  const bool local = is_private_to_its_file(definition) && code_.definitions(name).size() > 1 &&
                     !code_.is_included(file);
  // The entry starts as `varying`, which is what a recursive call finds.
  const auto [entry, added] = entries_.try_emplace({name, local ? &file : nullptr});
  if (added && depth_ < deepest_call_chain) {
    ++depth_;
    entry->second = join_calls(definition, local ? file.find(name) : code_.find(name));
    --depth_;
  }
  return entry->second;
}

Convergence::Entry Convergence::join_calls(const Definition& definition,
                                           const std::vector<Token>& uses) {
  Entry entry{.control = Spread::uniform};
  bool called = false;
  for (const Token use : uses) {
    const Definition* caller = use.file().definition_at(use);
    if (caller == nullptr || !caller->body.holds(use)) {
      continue;
    }
    if (!call_opener(use) && definition.parameters) {
      return {};
    }
    // One overload that calls another adds only its own divergence.
    const bool overload = caller->name.is(use.text());
    const auto own =
        overload ? std::make_unique<FunctionFlow>(*caller, code_, entry.parameters) : nullptr;
    const FunctionFlow& flow = overload ? *own : flow_of(*caller);
    const Spread entered = overload ? Spread::uniform : entry_of(*caller).control;
    entry.control = combine(entry.control, combine(entered, control_within(flow, use)));
    const std::vector<Span> given = arguments(call_opener(use));
    for (std::size_t position = 0; position < given.size(); ++position) {
      const Spread spread = flow.of(given[position]);
      if (position == entry.parameters.size()) {
        entry.parameters.push_back(spread);
      }
      entry.parameters[position] = either(entry.parameters[position], spread);
    }
    called = called || !overload;
  }
  return called ? entry : Entry{};
}

Spread Convergence::control_in_expression(const FunctionFlow& flow, Span statement,
                                          Token site) const {
  Spread control = Spread::uniform;
  for (Token inner = site; statement.holds(inner); inner = inner.enclosing()) {
    const Token opener = inner.enclosing();
    const bool nested = statement.holds(opener);
    const Definition* macro = nested ? macro_named(code_, opener.previous()) : nullptr;
    if ((nested && opener.is("{")) ||
        (macro != nullptr && macro->body.find({"if", "for", "while", "?", "&&", "||"}))) {
      return Spread::varying;
    }
    const Span before(nested ? opener.next() : statement.first(), inner);
    if (before.find_outer({"?", "&&", "||"})) {
      control = combine(control, flow.of(before));
    }
  }
  return control;
}

Spread Convergence::control_within(const FunctionFlow& flow, Token site) const {
  const std::vector<const Statement*> path = flow.body().path_to(site);
  const Statement& last = *path.back();
  Spread control =
      control_in_expression(flow, last.head.holds(site) ? last.head : last.whole, site);
  for (const Statement* statement : path) {
    control = combine(control, flow.skips_over(*statement));
    if (statement != &last || last.kind != Statement::Kind::branch) {
      control = combine(control, flow.control_of(*statement));
    }
  }
  return control;
}

WarpMask Convergence::mask_at(Token site) {
  const Definition* definition = site.file().definition_at(site);
  if (definition == nullptr || !definition->body.holds(site)) {
    return active_lanes();
  }
  const FunctionFlow& flow = flow_of(*definition);
  const std::vector<const Statement*> path = flow.body().path_to(site);
  const Statement& last = *path.back();
  WarpMask mask{.expression = std::string(full_mask)};
  Spread control =
      combine(entry_of(*definition).control,
              control_in_expression(flow, last.head.holds(site) ? last.head : last.whole, site));
  for (std::size_t level = 1; level < path.size(); ++level) {
    const Statement& statement = *path[level];
    control = combine(control, flow.skips_over(statement));
    if (&statement == &last && last.kind == Statement::Kind::branch) {
      break;
    }
    if (flow.control_of(statement) == Spread::varying &&
        can_take_ballot_before(statement, *path[level - 1])) {
      narrow_to_arm(mask, statement, path[level + 1] != statement.children.data(),
                    definition->body);
    } else {
      control = combine(control, flow.control_of(statement));
    }
  }
  if (control == Spread::per_warp) {
    mask.assumption = "blocks are one-dimensional, or a multiple of 32 threads wide";
  }
  return control == Spread::varying ? active_lanes() : mask;
}

bool has_independent_lanes(const Target& target) {
  constexpr int volta = 70;
  return std::ranges::any_of(target.archs, [](const Arch& arch) { return arch.number >= volta; });
}

}  // namespace cuready::port
