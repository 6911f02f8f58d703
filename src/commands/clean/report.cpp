#include "commands/clean/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "util/text.hpp"

namespace cuready::clean {
namespace {

std::string_view name_of(HoldingKind kind) {
  constexpr auto names = std::to_array<std::string_view>(
      {"cache", "leftover", "build", "journal", "sources", "copy", "kept", "toolchains"});
  return names.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(Disposal disposal) {
  constexpr auto names = std::to_array<std::string_view>({"safe", "ask", "in_use", "never"});
  return names.at(static_cast<std::size_t>(disposal));
}

std::string remark_on(const Holding& holding) {
  switch (holding.kind) {
    case HoldingKind::journal:
      return holding.change.empty()
                 ? "damaged, and may hold the only copy of a file"
                 : fmt::format("needed to undo \"{}\" in {}", holding.change, holding.project);
    case HoldingKind::sources:
      return "as they were before each port, for `cuready verify`";
    case HoldingKind::copy:
      return holding.project.empty() ? "" : "of " + holding.project;
    case HoldingKind::kept:
      return "your files from removed toolchains";
    case HoldingKind::toolchains:
      return "see `cuready toolchain remove`";
    default:
      return "";
  }
}

template <class Predicate>
std::string holdings_table(std::span<const Holding> holdings, const Predicate& is_shown) {
  constexpr std::size_t most_results_shown = 5;
  std::vector<std::vector<std::string>> rows;
  for (const Holding& holding : holdings) {
    if (!is_shown(holding)) {
      continue;
    }
    rows.push_back({"", std::string(name_of(holding.kind)), format_bytes(holding.bytes),
                    std::string(trim(holding.path + "  " + remark_on(holding)))});
    const std::size_t shown = std::min(holding.results.size(), most_results_shown);
    for (const std::string& result : std::span(holding.results).first(shown)) {
      rows.push_back({"", "", "", "  only there: " + result});
    }
    if (shown < holding.results.size()) {
      rows.push_back({"", "", "", fmt::format("  and {} more", holding.results.size() - shown)});
    }
  }
  return format_table(rows);
}

}  // namespace

std::string list_holdings(std::span<const Holding> holdings, Disposal disposal) {
  return holdings_table(holdings, [&](const Holding& holding) {
    return holding.disposal == disposal && !holding.removed;
  });
}

Report clean_report(std::span<const Holding> holdings, bool dry_run, std::string_view on) {
  std::uint64_t freed = 0;
  Json items = Json::array();
  for (const Holding& holding : holdings) {
    freed += holding.removed ? holding.bytes : 0;
    items.push_back({{"kind", name_of(holding.kind)},
                     {"path", holding.path},
                     {"bytes", holding.bytes},
                     {"project", holding.project.empty() ? Json(nullptr) : Json(holding.project)},
                     {"results", holding.results},
                     {"disposal", name_of(holding.disposal)},
                     {"removed", holding.removed}});
  }
  Report report{.fields = {{"dry_run", dry_run}, {"freed_bytes", freed}, {"items", items}}};
  const std::string gone = holdings_table(holdings, [](const Holding& one) { return one.removed; });
  report.body = gone.empty() ? "There is nothing that is safe to remove.\n"
                             : fmt::format("{} {}:\n{}", dry_run ? "Would free" : "Freed",
                                           format_bytes(freed), gone);
  const auto add_section = [&](Disposal disposal, const std::string& heading) {
    if (const std::string lines = list_holdings(holdings, disposal); !lines.empty()) {
      report.body += fmt::format("\n{}:\n{}", printable(heading), lines);
    }
  };
  add_section(Disposal::ask,
              fmt::format("Kept, since you may need them (`{}` asks and removes them)",
                          suggested_command("clean --all", on)));
  add_section(Disposal::in_use, "In use");
  add_section(Disposal::never, "Never removed by clean");
  if (std::ranges::any_of(holdings,
                          [](const Holding& one) {
                            return one.kind == HoldingKind::copy && one.disposal == Disposal::ask &&
                                   !one.removed;
                          }) &&
      !on.empty()) {
    report.closing = printable(fmt::format("To bring results here, run in the project: {}\n",
                                           suggested_command("fetch PATH", on)));
  }
  return report;
}

}  // namespace cuready::clean
