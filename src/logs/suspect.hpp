#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compat/causes.hpp"
#include "compat/gpu_names.hpp"
#include "logs/scan.hpp"
#include "model/inventory.hpp"

namespace cuready::explain {

/// What was learnt of the machine on which the log is taken to have been made.
struct Machine {
  Inventory inventory;
  /// The paths that answer Questions::libraries.
  std::vector<std::string> libraries;
};

/// One sighting on its way to becoming a finding.
struct Suspect {
  const Rule* rule = nullptr;
  const Sighting* sighting = nullptr;
  std::string cause;
  Rank rank = Rank::cause;
  CauseValues values;
  /// What was concluded or seen besides the line itself.
  std::vector<std::string> evidence;
  /// Whether the rule's alternatives have been ruled out.
  bool is_settled = false;

  /// The value, or "".
  [[nodiscard]] std::string value(std::string_view name) const;
  void settle(std::string id, std::string reason);
};

/// All that a judge may go by.
struct Clues {
  const Scan& scan;
  /// Null if only the log counts.
  const Machine* machine = nullptr;

  [[nodiscard]] bool shows(std::string_view fact) const { return scan.facts.contains(fact); }
  [[nodiscard]] std::span<const std::string> values_of(std::string_view fact) const;
  /// The toolkit that the log names, if it names only one.
  [[nodiscard]] std::optional<Version> logged_toolkit() const;
  /// Returns one GPU for each architecture that the log names.
  [[nodiscard]] std::vector<NamedGpu> logged_gpus() const;
  [[nodiscard]] Platform platform() const;
};

/// The part of a rule that data cannot say: it reads the log's numbers against the compatibility
/// tables, and lets the machine decide between causes.
struct Judge {
  std::string_view name;
  void (*judge)(Suspect&, const Clues&);
  bool consults_machine = false;
};

/// An unknown name is a bug, and throws.
const Judge& find_judge(std::string_view name);

}  // namespace cuready::explain
