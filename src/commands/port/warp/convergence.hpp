#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "commands/port/warp/flow_cache.hpp"
#include "commands/port/warp/warp_mask.hpp"

namespace cuready::port {

/// Finds which lanes of a warp should meet at a place, across functions and macros.
///
/// The mask is the full one where every lane that has not left the kernel provably arrives. A
/// divergent `if` or loop narrows it by a vote on the condition, and a function that is called with
/// such a mask takes it as a parameter. One that cannot, such as an operator, is assumed to be
/// entered by whole warps unless a caller plainly says otherwise. What remains is unknown.
class Convergence {
 public:
  explicit Convergence(FlowCache& flows) : code_(flows.code()), flows_(flows) {}

  WarpMask mask_at(Token site);
  const FunctionFlow& flow_of(const Definition& definition);

 private:
  static constexpr std::size_t most_parameters = 256;

  /// What all the calls of a function have in common.
  struct Entry {
    Divergence control = Divergence::varying;
    std::vector<Divergence> parameters{};
    /// Whether some chain of calls that leads here starts out of sight.
    bool has_unseen_callers = false;
    /// Whether some chain of them plainly starts in a part of a warp.
    bool is_called_by_some_lanes = false;
    /// Where the name occurs, in the files that can call this function.
    std::vector<Token> uses{};
    /// Set once it has been asked for.
    std::optional<WarpMask> mask{};
    bool is_being_asked = false;
  };

  Entry& entry_of(const Definition& definition);
  WarpMask mask_from_callers(Entry& entry);
  WarpMask mask_on_entry(const Definition& definition);
  WarpMask pass_mask_in(const std::vector<Token>& uses);
  Entry join_calls(const Definition& definition, const std::vector<Token>& uses);
  [[nodiscard]] Divergence control_within(const FunctionFlow& flow, Token site) const;

  const CodeIndex& code_;
  FlowCache& flows_;
  /// Each function's flow for the parameters that its callers were first found to give.
  std::map<const Definition*, const FunctionFlow*> chosen_flows_;
  /// By name, and by file for a function that no other file can call.
  std::map<std::pair<std::string_view, const CodeFile*>, Entry> entries_;
  Entry launch_{.control = Divergence::uniform,
                .parameters = std::vector(most_parameters, Divergence::uniform)};
  int depth_ = 0;
  /// The innermost of the entries whose mask is being worked out.
  const Entry* asked_ = nullptr;
};

/// Whether some architecture of the target schedules the lanes of a warp independently.
bool has_independent_lanes(const PortTarget& target);

}  // namespace cuready::port
