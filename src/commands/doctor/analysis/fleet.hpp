#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compat/causes.hpp"
#include "model/diagnosis.hpp"
#include "model/target.hpp"
#include "util/result.hpp"

namespace cuready {

/// One of several machines that were examined together.
struct FleetMember {
  std::string name;
  /// Or the one finding that says why it was not reached.
  tl::expected<Diagnosis, Finding> diagnosis;
  /// What the user named: the machine itself, or the partition of which it is a node.
  Target named_by;
  /// The values with which its fixes are written.
  CauseValues subject;
};

/// One thing that machines are compared by.
struct FleetFact {
  /// For JSON: "cuda".
  std::string_view key;
  /// For a table: "CUDA".
  std::string_view label;
  /// "" if the machine has no such thing.
  std::string value;

  bool operator==(const FleetFact&) const = default;
};

/// The same keys in the same order for every machine.
std::vector<FleetFact> fleet_facts(const Diagnosis& diagnosis);
/// The keys of the facts on which the machines that were reached do not all agree.
std::vector<std::string_view> fleet_differences(std::span<const FleetMember> fleet);

std::vector<Finding> findings_of(const FleetMember& member);
/// Every machine's, each once, with the machines that have it as its first evidence. A fix's
/// command is for the first of them.
std::vector<Finding> fleet_findings(std::span<const FleetMember> fleet);

}  // namespace cuready
