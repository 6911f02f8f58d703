#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "commands/port/warp/lockstep.hpp"

namespace cuready::port {

/// `array[index]`, or `array[row][index]` with the row as part of the array.
struct Element {
  std::string array;
  TokenSpan index;
  Token last;
};

std::optional<Element> element_at(Token name);

/// Tells a lane's own elements, which are those that a function writes, from its neighbours'.
class LaneElements {
 public:
  LaneElements(const LockstepCandidate& candidate, const LaneTest& differs);

  [[nodiscard]] bool empty() const { return own_indices_.empty(); }
  [[nodiscard]] bool writes_own(TokenSpan tokens) const;
  /// The distance of each. For `a[own + n]`, `a[own - n]` or `a[own ^ n]` that is the operator and
  /// what follows it, and for `a[n + own]` the `n`.
  [[nodiscard]] std::vector<TokenSpan> neighbour_reads(TokenSpan tokens) const;

 private:
  [[nodiscard]] bool is_own(const std::string& array, TokenSpan index) const;
  [[nodiscard]] TokenSpan distance_of(const Element& element) const;

  std::map<std::string, std::set<std::string>> own_indices_;
};

/// The statement as one step, if barriers can be put into it. An `if` around several steps is none.
std::optional<LockstepStep> step_of(const Statement& statement, const LaneElements& elements);

/// Nothing but arithmetic on registers, or what old code put between the steps for the emulator.
bool may_stand_between_steps(const Statement& statement);

}  // namespace cuready::port
