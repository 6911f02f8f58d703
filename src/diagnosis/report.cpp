#include "diagnosis/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "diagnosis/inventory_json.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

Mark area_mark(const Area& area) {
  const auto worst = ranked(area.findings);
  if (!worst.empty() && worst.front().severity != Severity::note) {
    return mark_of(worst.front().severity);
  }
  return area.present ? Mark::good : Mark::note;
}

std::string tally_of(std::span<const Finding> findings, std::string_view options) {
  std::vector<std::string> parts;
  for (const Severity severity : {Severity::error, Severity::warning}) {
    if (const auto count = std::ranges::count(findings, severity, &Finding::severity); count > 0) {
      parts.push_back(counted(count, name_of(severity)));
    }
  }
  return parts.empty() ? fmt::format("No problem found. `{}` proves it.\n",
                                     suggested_command("check", options))
                       : join(parts, ", ") + ".\n";
}

}  // namespace

std::string labelled_lines(const Style& style, Mark mark, std::string_view label,
                           std::span<const std::string> lines) {
  constexpr int label_width = 10;
  std::string text;
  for (const std::string& whole : lines) {
    const std::string line = style.wrapped(whole, label_width + 3);
    text += text.empty() ? fmt::format("{} {:<{}} {}\n", style.mark(mark), printable(label),
                                       label_width, line)
                         : fmt::format("  {:<{}} {}\n", "", label_width, style.dim(line));
  }
  return text;
}

Json json_of(const Toolchain& toolchain) {
  return {{"cuda", json_of(toolchain.toolkit.version)},
          {"nvcc", toolchain.toolkit.nvcc},
          {"root", toolchain.toolkit.root},
          {"compiler", toolchain.compiler.id.text()},
          {"compiler_path", toolchain.compiler.path},
          {"archs", json_of(toolchain.archs)}};
}

Json json_of(const std::optional<Toolchain>& toolchain) {
  return toolchain ? json_of(*toolchain) : Json();
}

Report diagnosis_report(const Diagnosis& diagnosis, const Style& style, std::string_view options) {
  Report report{.findings = findings_of(diagnosis)};
  for (const Area& area : diagnosis.areas) {
    report.body += labelled_lines(style, area_mark(area), area.name, area.lines);
  }
  report.closing = tally_of(report.findings, options);
  const ToolchainChoice& choice = diagnosis.choice;
  report.fields["toolchain"] = json_of(choice.toolchain);
  report.fields["rejections"] = Json::array();
  for (const Rejection& rejection : choice.rejections) {
    report.fields["rejections"].push_back(
        {{"candidate", rejection.candidate}, {"reason", json_of(rejection.reason)}});
  }
  report.fields["inventory"] = inventory_to_json(diagnosis.inventory);
  return report;
}

}  // namespace cuready
