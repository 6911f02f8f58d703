#include "commands/doctor/analysis/fleet.hpp"

#include <algorithm>
#include <utility>

#include "compat/jetson.hpp"
#include "diagnosis/areas.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

std::string fleet_driver(const Inventory& inventory) {
  const Driver& driver = inventory.driver;
  if (const JetPack* jetpack = jetpack_of(inventory.system)) {
    return "JetPack " + jetpack->version.text();
  }
  return text_of(driver.version ? driver.version : driver.module_version);
}

std::string fleet_toolkits(const Inventory& inventory) {
  std::vector<Version> releases;
  for (const Toolkit& toolkit : inventory.toolkits) {
    if (toolkit.problem.empty()) {
      add_once(releases, toolkit.version.release());
    }
  }
  std::ranges::sort(releases);
  std::vector<std::string> names;
  for (const Version& release : releases) {
    names.push_back(release.text());
  }
  return join(names, ", ");
}

std::string fleet_compiler(const Diagnosis& diagnosis) {
  const auto& toolchain = diagnosis.choice.toolchain;
  const Compiler* compiler =
      toolchain ? &toolchain->compiler : default_compiler(diagnosis.inventory);
  return compiler != nullptr && compiler->problem.empty() ? compiler->id.display() : "";
}

std::vector<Finding> unaddressed_findings(const FleetMember& member) {
  return member.diagnosis ? findings_of(*member.diagnosis) : std::vector{member.diagnosis.error()};
}

struct SharedFinding {
  Finding finding;
  std::vector<const FleetMember*> members;
};

Finding addressed_to_first(const SharedFinding& shared) {
  Finding finding = with_values(shared.finding, shared.members.front()->subject);
  for (Fix& fix : finding.fixes) {
    const auto needs_another_command = [&](const FleetMember* member) {
      return !has(with_values(shared.finding, member->subject).fixes, fix);
    };
    if (std::ranges::any_of(shared.members, needs_another_command)) {
      fix = {.summary = fix.summary + " (on each machine in turn)", .command = fix.command};
    }
  }
  std::vector<std::string> names;
  for (const FleetMember* member : shared.members) {
    names.push_back(member->name);
  }
  finding.evidence.insert(finding.evidence.begin(), "on " + join(names, ", "));
  return finding;
}

}  // namespace

std::vector<FleetFact> fleet_facts(const Diagnosis& diagnosis) {
  const Inventory& inventory = diagnosis.inventory;
  const Area gpus = gpu_area(inventory);
  const auto& toolchain = diagnosis.choice.toolchain;
  const auto& python = inventory.python;
  return {
      {"system", "System", inventory.system.name},
      {"cpu", "CPU", inventory.system.cpu},
      {"gpu", "GPU", gpus.present ? join(gpus.lines, "; ") : ""},
      {"driver", "Driver", fleet_driver(inventory)},
      {"cuda", "CUDA", toolchain ? toolchain->toolkit.version.text() : ""},
      {"toolkits", "Toolkits", fleet_toolkits(inventory)},
      {"compiler", "Compiler", fleet_compiler(diagnosis)},
      {"cmake", "CMake", inventory.cmakes.empty() ? "" : inventory.cmakes.front().version.text()},
      {"cudnn", "cuDNN", inventory.cudnns.empty() ? "" : text_of(inventory.cudnns.front().version)},
      {"pytorch", "PyTorch", python && python->torch ? python->torch->version : ""}};
}

std::vector<std::string_view> fleet_differences(std::span<const FleetMember> fleet) {
  std::vector<std::vector<FleetFact>> machines;
  for (const FleetMember& member : fleet) {
    if (member.diagnosis) {
      machines.push_back(fleet_facts(*member.diagnosis));
    }
  }
  std::vector<std::string_view> keys;
  for (std::size_t index = 0; !machines.empty() && index < machines.front().size(); ++index) {
    const FleetFact& first = machines.front()[index];
    if (std::ranges::any_of(machines, [&](const auto& facts) { return facts[index] != first; })) {
      keys.push_back(first.key);
    }
  }
  return keys;
}

std::vector<Finding> findings_of(const FleetMember& member) {
  std::vector<Finding> findings = unaddressed_findings(member);
  for (Finding& finding : findings) {
    finding = with_values(std::move(finding), member.subject);
  }
  return findings;
}

std::vector<Finding> fleet_findings(std::span<const FleetMember> fleet) {
  std::vector<SharedFinding> all;
  for (const FleetMember& member : fleet) {
    for (const Finding& finding : unaddressed_findings(member)) {
      SharedFinding* known =
          find_first(all, [&](const SharedFinding& one) { return one.finding == finding; });
      (known != nullptr ? *known : all.emplace_back(SharedFinding{.finding = finding}))
          .members.push_back(&member);
    }
  }
  std::vector<Finding> findings;
  for (const SharedFinding& shared : all) {
    findings.push_back(addressed_to_first(shared));
  }
  return ranked(findings);
}

}  // namespace cuready
