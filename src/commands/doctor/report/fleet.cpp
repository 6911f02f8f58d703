#include "commands/doctor/report/fleet.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "diagnosis/report.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

struct FleetRow {
  std::vector<std::string> machines;
  std::vector<std::string> cells;
};

/// "ok", or the id of what is most wrong.
std::string member_state(const FleetMember& member) {
  const std::vector<Finding> findings = findings_of(member);
  return findings.empty() || findings.front().severity == Severity::note ? "ok"
                                                                         : findings.front().id;
}

std::vector<FleetRow> fleet_rows(std::span<const FleetMember> fleet,
                                 const std::vector<std::string_view>& keys) {
  std::vector<FleetRow> rows;
  for (const FleetMember& member : fleet) {
    std::vector<std::string> cells = {member_state(member)};
    for (const FleetFact& fact :
         member.diagnosis.map(fleet_facts).value_or(std::vector<FleetFact>())) {
      if (has(keys, fact.key)) {
        cells.push_back(fact.value.empty() ? "none" : fact.value);
      }
    }
    FleetRow* alike = find_first(rows, [&](const FleetRow& row) { return row.cells == cells; });
    (alike != nullptr ? *alike : rows.emplace_back(FleetRow{.cells = cells}))
        .machines.push_back(member.name);
  }
  return rows;
}

/// The names run down the first column, a few to a line.
void add_fleet_row(const FleetRow& row, std::vector<std::vector<std::string>>& table) {
  constexpr std::size_t widest = 24;
  const std::size_t first = table.size();
  for (const std::string& name : row.machines) {
    if (table.size() > first && table.back()[0].size() + name.size() < widest) {
      table.back()[0] += " " + name;
    } else {
      table.push_back({name});
    }
  }
  append(table[first], row.cells);
}

std::string fleet_text(std::span<const FleetMember> fleet,
                       const std::vector<std::string_view>& keys, const Style& style) {
  std::vector<std::vector<std::string>> table = {{"Machine", "State"}};
  std::vector<std::vector<std::string>> same;
  if (const FleetMember* reached =
          find_first(fleet, [](const FleetMember& one) { return one.diagnosis.has_value(); })) {
    for (const FleetFact& fact : fleet_facts(*reached->diagnosis)) {
      if (has(keys, fact.key)) {
        table.front().emplace_back(fact.label);
      } else if (!fact.value.empty()) {
        same.push_back({fmt::format("  {}", fact.label), fact.value});
      }
    }
  }
  for (const FleetRow& row : fleet_rows(fleet, keys)) {
    add_fleet_row(row, table);
  }
  return format_table(table) +
         (same.empty() ? "" : "\n" + style.bold("The same on each") + "\n" + format_table(same));
}

Json fleet_member_json(const FleetMember& member) {
  Json machine = {{"name", member.name},
                  {"reached", member.diagnosis.has_value()},
                  {"findings", Json::array()}};
  for (const Finding& finding : findings_of(member)) {
    machine["findings"].push_back(json_of(finding));
  }
  if (member.diagnosis) {
    for (const FleetFact& fact : fleet_facts(*member.diagnosis)) {
      machine["facts"][std::string(fact.key)] = fact.value.empty() ? Json() : Json(fact.value);
    }
    machine.update(diagnosis_report(*member.diagnosis, {}).fields);
  }
  return machine;
}

std::string fleet_tally(std::span<const FleetMember> fleet) {
  const auto unreached =
      std::ranges::count_if(fleet, [](const FleetMember& one) { return !one.diagnosis; });
  const auto faulty = std::ranges::count_if(
      fleet, [](const FleetMember& one) { return one.diagnosis && has_error(findings_of(one)); });
  return fmt::format("{}: {} without errors, {} with errors, {} not reached.\n",
                     counted(fleet.size(), "machine"), std::ssize(fleet) - unreached - faulty,
                     faulty, unreached);
}

}  // namespace

Report fleet_report(std::span<const FleetMember> fleet, const Style& style) {
  const std::vector<std::string_view> keys = fleet_differences(fleet);
  Report report{.body = fleet_text(fleet, keys, style),
                .findings = fleet_findings(fleet),
                .closing = fleet_tally(fleet),
                .fields = {{"differences", keys}, {"machines", Json::array()}}};
  for (const FleetMember& member : fleet) {
    report.fields["machines"].push_back(fleet_member_json(member));
  }
  return report;
}

}  // namespace cuready
