#include "commands/port/warp/lane_elements.hpp"

#include <algorithm>

#include "commands/port/syntax/syntax.hpp"

namespace cuready::port {
namespace {

/// `volatile float* mine = data + lane;`, whose element 0 is the lane's own.
bool is_offset_pointer(Token declared) {
  return declared.next().is("=") && TokenSpan(declared, statement_end(declared)).find({"+", "&"});
}

/// A macro's last statement may take its `;` from the caller.
bool is_plain(const Statement* statement) {
  const TokenSpan tokens = statement->whole;
  return statement->kind == Statement::Kind::simple &&
         (tokens.last().is(";") || tokens.last().in_directive()) &&
         !tokens.find({"return", "break", "continue", "__syncthreads"});
}

bool is_filler(const Statement* statement) {
  const TokenSpan tokens = statement->whole;
  const bool emulator_only = tokens.size() == 2 && tokens.first().is("EMUSYNC");
  return tokens.size() <= 1 || emulator_only ||
         tokens.first().is_any({"__threadfence_block", "__threadfence"});
}

/// The statement itself, or those behind its `if`.
std::vector<const Statement*> parts_of(const Statement& statement, bool guarded) {
  const Statement& inner = guarded ? statement.children.front() : statement;
  std::vector<const Statement*> parts;
  if (inner.kind == Statement::Kind::block && guarded) {
    for (const Statement& part : inner.children) {
      parts.push_back(&part);
    }
  } else {
    parts.push_back(&inner);
  }
  std::erase_if(parts, is_filler);
  return parts;
}

bool is_disjoint(const Statement& branch, const std::vector<TokenSpan>& distances) {
  return !distances.empty() && std::ranges::all_of(distances, [&](TokenSpan distance) {
    const std::string bound = "<" + TokenSpan(distance.first().next(), distance.stop()).compact();
    const auto sets_bound = [&](TokenSpan test) {
      return test.unwrapped().compact().ends_with(bound);
    };
    return distance.first().is("+") && !branch.head.has("||") &&
           std::ranges::any_of(branch.head.unwrapped().split("&&"), sets_bound);
  });
}

/// `if (a[i + n] > a[i]) { a[i] = a[i + n]; b[i] = b[i + n]; }`
bool moves_one_neighbour(const Statement& branch, const LaneElements& elements) {
  const std::vector<TokenSpan> distances = elements.neighbour_reads(branch.whole);
  return !elements.neighbour_reads(branch.head).empty() &&
         std::ranges::all_of(distances, [&](TokenSpan distance) {
           return distance.compact() == distances.front().compact();
         });
}

bool writes_first(const Statement& simple, const LaneElements& elements) {
  const Token operation = *std::ranges::find_if(simple.whole, is_assignment);
  return simple.whole.holds(operation) && !simple.whole.find_outer({","}) &&
         elements.writes_own({simple.whole.first(), operation.next()});
}

}  // namespace

std::optional<Element> element_at(Token name) {
  if (!name.is_identifier() || is_member(name) || !name.next().is("[")) {
    return std::nullopt;
  }
  Token opener = name.next();
  while (opener.skip().is("[")) {
    opener = opener.skip();
  }
  return Element{.array = TokenSpan(name, opener).compact(),
                 .index = TokenSpan::inside(opener),
                 .last = opener.partner()};
}

LaneElements::LaneElements(const LockstepCandidate& candidate, const LaneTest& differs) {
  std::set<std::string> exchanged;
  for (const Token token : candidate.function->body) {
    const auto element = element_at(token);
    if (!element || !is_assignment(element->last.next()) || is_declared_here(token)) {
      continue;
    }
    const auto array = std::ranges::find(candidate.arrays, token.text(), &Token::text);
    const bool is_marked = array != candidate.arrays.end();
    if (element->index.text() == "0" ? is_marked && is_offset_pointer(*array)
                                     : differs(element->index)) {
      own_indices_[element->array].insert(element->index.compact());
      if (is_marked) {
        exchanged.insert(element->array);
      }
    }
  }
  // Any other array carries values between lanes only if it is also read at a distance.
  for (const Token token : own_indices_.empty() ? TokenSpan() : candidate.function->body) {
    const auto element = element_at(token);
    if (element && !is_assignment(element->last.next()) && !distance_of(*element).empty()) {
      exchanged.insert(element->array);
    }
  }
  std::erase_if(own_indices_, [&](const auto& own) { return !exchanged.contains(own.first); });
}

bool LaneElements::is_own(const std::string& array, TokenSpan index) const {
  const auto indices = own_indices_.find(array);
  return indices != own_indices_.end() && indices->second.contains(index.compact());
}

TokenSpan LaneElements::distance_of(const Element& element) const {
  const TokenSpan index = element.index;
  const auto own = own_indices_.find(element.array);
  if (own == own_indices_.end()) {
    return {};
  }
  if (own->second.contains("0")) {
    return is_own(element.array, index) ? TokenSpan() : index;
  }
  for (Token token = index.first(); index.holds(token); token = token.skip()) {
    if (token.is_any({"+", "-", "^"}) && is_own(element.array, {index.first(), token})) {
      return {token, index.stop()};
    }
    if (token.is("+") && is_own(element.array, {token.next(), index.stop()})) {
      return {index.first(), token};
    }
  }
  return {};
}

std::vector<TokenSpan> LaneElements::neighbour_reads(TokenSpan tokens) const {
  std::vector<TokenSpan> distances;
  for (const Token token : tokens) {
    const auto element = element_at(token);
    if (element && !is_assignment(element->last.next()) && !distance_of(*element).empty()) {
      distances.push_back(distance_of(*element));
    }
  }
  return distances;
}

bool LaneElements::writes_own(TokenSpan tokens) const {
  return std::ranges::any_of(tokens, [&](Token token) {
    const auto element = element_at(token);
    return element && is_assignment(element->last.next()) && is_own(element->array, element->index);
  });
}

std::optional<LockstepStep> step_of(const Statement& statement, const LaneElements& elements) {
  const bool guarded = statement.kind == Statement::Kind::branch && statement.children.size() == 1;
  const bool is_closed = statement.whole.last().is_any({";", "}"});
  LockstepStep step{.whole = &statement, .parts = parts_of(statement, guarded)};
  if (!std::ranges::all_of(step.parts, is_plain) || statement.whole.crosses_branches()) {
    return std::nullopt;
  }
  const std::vector<TokenSpan> distances = elements.neighbour_reads(statement.whole);
  step.reads = !distances.empty();
  step.writes = elements.writes_own(statement.whole);
  step.disjoint = guarded && is_disjoint(statement, distances);
  const bool is_one =
      step.parts.size() == 1 || step.disjoint || moves_one_neighbour(statement, elements);
  const bool needs_split = step.reads && step.writes && !step.disjoint;
  const auto can_split = [&](const Statement* part) { return writes_first(*part, elements); };
  const bool has_room = needs_split
                            ? (is_closed || !guarded) && std::ranges::all_of(step.parts, can_split)
                            : is_closed || guarded;
  const bool is_usable = is_one && has_room && !step.parts.empty() && (step.reads || step.writes);
  return is_usable ? std::optional(step) : std::nullopt;
}

bool may_stand_between_steps(const Statement& statement) {
  return is_filler(&statement) ||
         (is_plain(&statement) && std::ranges::any_of(statement.whole, is_assignment) &&
          !statement.whole.find({"[", "("}));
}

}  // namespace cuready::port
