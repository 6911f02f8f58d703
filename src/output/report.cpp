#include "output/report.hpp"

#include <fmt/format.h>

#include "util/text.hpp"

namespace cuready {
namespace {

/// The summary with the id after it, or below it where the line has no room.
std::string render_headline(const Finding& finding, const Style& style) {
  const std::string summary = style.wrapped(trim(finding.summary), 2);
  const std::string id = "[" + finding.id + "]";
  const bool id_fits = style.has_room_for(summary + "  " + id, 2);
  return fmt::format("{} {}{}{}\n", style.mark(mark_of(finding.severity)), style.bold(summary),
                     id_fits ? "  " : "\n  ", style.dim(id));
}

std::string render_finding(const Finding& finding, const Style& style) {
  std::string text = render_headline(finding, style);
  for (const std::string& line : finding.evidence) {
    text += fmt::format("    {}\n", style.wrapped(trim(line), 4));
  }
  for (const Fix& fix : offered_fixes(finding)) {
    text += fmt::format("    {} {}\n", style.tinted(Mark::good, "fix:"),
                        style.wrapped(trim(fix.summary), 9));
    if (!fix.command.empty()) {
      // Never wrapped, so that it can be copied.
      text += fmt::format("           {}\n", style.bold(Style{}.wrapped(trim(fix.command), 11)));
    }
  }
  return text;
}

}  // namespace

Report failure_report(Finding finding) {
  const bool is_input = finding.id == "bad-usage" || finding.id == "unreadable-input";
  return {
      .findings = {std::move(finding)}, .exit_status = is_input ? 2 : 1, .remarks_to_stderr = true};
}

std::string render_remarks(const Report& report, const Style& style) {
  std::string text;
  const auto add_paragraph = [&](const std::string& paragraph) {
    const bool follows_body = !report.body.empty() && !report.remarks_to_stderr;
    text += (follows_body || !text.empty() ? "\n" : "") + paragraph;
  };
  for (const Finding& finding : report.findings) {
    add_paragraph(render_finding(finding, style));
  }
  if (!report.closing.empty()) {
    add_paragraph(report.closing);
  }
  return text;
}

std::string render_json(const Report& report) {
  Json object = {{"schema", 1}, {"findings", Json::array()}};
  for (const Finding& finding : report.findings) {
    object["findings"].push_back(json_of(finding));
  }
  object.update(report.fields);
  return json_text(object);
}

int exit_status_of(const Report& report) {
  return report.exit_status.value_or(has_error(report.findings) ? 1 : 0);
}

std::string suggested_command(std::string_view command, std::string_view options) {
  return fmt::format("cuready {}{}{}", command, options.empty() ? "" : " ", options);
}

}  // namespace cuready
