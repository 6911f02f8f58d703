#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "port/change.hpp"
#include "port/warp/function_flow.hpp"

namespace cuready::port {

/// The lanes to name in a `_sync` intrinsic at one place.
struct WarpMask {
  std::string expression;
  /// What the choice rests on, as a clause for a note; empty when it is proven.
  std::string_view assumption{};
  /// Declares the variables that `expression` uses.
  std::vector<Edit> edits{};

  [[nodiscard]] Grade grade() const { return assumption.empty() ? Grade::exact : Grade::review; }
  /// Whether it is the whole warp.
  [[nodiscard]] bool is_full() const;
  /// `summary`, and the assumption if there is one.
  [[nodiscard]] std::string explain(std::string_view summary) const;
};

/// Finds which lanes of a warp arrive at a place together, across functions and macros.
///
/// The mask is the full one where every lane that has not left the kernel provably arrives; lanes
/// that have left, or that a small block lacks, are ignored by the hardware. Inside a divergent
/// `if` it is a ballot of the condition, taken before the `if`. Elsewhere it is `__activemask()`.
class Convergence {
 public:
  explicit Convergence(const CodeIndex& code) : code_(code) {}

  WarpMask mask_at(Token site);
  const FunctionFlow& flow_of(const Definition& definition);

 private:
  /// What all the calls of a function have in common.
  struct Entry {
    Spread control = Spread::varying;
    std::vector<Spread> parameters{};
  };

  const Entry& entry_of(const Definition& definition);
  Entry join_calls(const Definition& definition, const std::vector<Token>& uses);
  [[nodiscard]] Spread control_within(const FunctionFlow& flow, Token site) const;
  [[nodiscard]] Spread control_in_expression(const FunctionFlow& flow, Span statement,
                                             Token site) const;

  const CodeIndex& code_;
  std::map<const Definition*, std::unique_ptr<FunctionFlow>> flows_;
  /// By name, and by file for a function that no other file can call.
  std::map<std::pair<std::string_view, const CodeFile*>, Entry> entries_;
  int depth_ = 0;
};

/// Whether some architecture of the target schedules the lanes of a warp independently.
bool has_independent_lanes(const Target& target);

}  // namespace cuready::port
