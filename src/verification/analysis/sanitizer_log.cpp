#include "verification/analysis/sanitizer_log.hpp"

#include <algorithm>
#include <optional>

#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::verification {
namespace {

/// A report is a line with its indented lines, each after the tool's mark.
std::vector<std::vector<std::string>> reports_in(std::string_view text) {
  constexpr std::string_view mark = "========= ";
  std::vector<std::vector<std::string>> reports;
  for (std::string_view line : split_lines(text)) {
    if (!line.starts_with(mark) || trim(line.substr(mark.size())).empty()) {
      continue;
    }
    line.remove_prefix(mark.size());
    if (!line.starts_with(' ') || reports.empty()) {
      reports.emplace_back();
    }
    reports.back().emplace_back(trim(line));
  }
  return reports;
}

std::optional<SanitizerFaultKind> kind_of_report(const std::vector<std::string>& report) {
  static const Regex memory(R"(^(Invalid __\w+__ (read|write|atomic)|Out-of-range |Misaligned ))");
  // racecheck rates a hazard within one warp as a warning.
  static const Regex race(R"(^(Error|Warn\w*): Race reported between)", Regex::Case::ignored);
  if (memory.search(report.front())) {
    return SanitizerFaultKind::memory;
  }
  const auto match = race.search(report.front());
  const auto reads = [](const std::string& line) { return contains(line, "Read access"); };
  if (!match || std::ranges::none_of(report, reads)) {
    return std::nullopt;
  }
  return to_lower((*match)[1]) == "error" ? SanitizerFaultKind::race_between_warps
                                          : SanitizerFaultKind::race_in_warp;
}

}  // namespace

SanitizerLog read_sanitizer_log(std::string_view text) {
  static const Regex problem(
      "not supported|Internal Sanitizer Error|Unable to|Failed to|terminated before|"
      "No attachable process",
      Regex::Case::ignored);
  constexpr std::size_t most_lines = 3;
  constexpr std::size_t most_faults = 100;
  SanitizerLog log;
  for (std::vector<std::string>& report : reports_in(text)) {
    if (const auto kind = kind_of_report(report)) {
      if (log.faults.size() < most_faults) {
        report.resize(std::min(report.size(), most_lines));
        log.faults.push_back({*kind, std::move(report)});
      }
    } else if (contains(report.front(), " SUMMARY: ")) {
      log.is_complete = true;
    } else if (log.problem.empty() && problem.search(report.front())) {
      log.problem = report.front();
    }
  }
  return log;
}

}  // namespace cuready::verification
