#include "commands/doctor/fix_report.hpp"

#include <fmt/format.h>

#include "compat/causes.hpp"
#include "diagnosis/report.hpp"
#include "host/typed_path.hpp"
#include "output/plan_report.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::cli {
namespace {

Finding needs_administrator(const Repairs& repairs) {
  std::vector<std::string> evidence;
  for (const std::string& folder : repairs.integration.protected_folders) {
    evidence.push_back("this process may not write to " + folder);
  }
  return with_severity(make_finding("needs-administrator", {}, evidence),
                       repairs.dry_run ? Severity::warning : Severity::error);
}

std::string repairs_text(const Repairs& repairs, const HostFacts& facts) {
  const Plan& plan = repairs.integration.plan;
  std::string text;
  if (repairs.integration_copied) {
    text = fmt::format("Cured vs-integration-missing:\n{}To take it back: cuready undo {}\n",
                       printable(list_changes(plan)),
                       typed_path(facts, path::parent(plan.changes.front().path)));
  } else if (!plan.changes.empty()) {
    text = repairs.dry_run ? integration_preview(plan) : "Nothing was copied into Visual Studio.\n";
  }
  if (repairs.startup) {
    text += fmt::format("To cure {}:\n{}", join(repairs.environment_cures, ", "),
                        startup_change_text(*repairs.startup, facts));
  }
  return text;
}

Json repairs_json(const Repairs& repairs) {
  const Plan& plan = repairs.integration.plan;
  std::vector<std::string> cures;
  if (repairs.integration_copied || (repairs.dry_run && !plan.changes.empty())) {
    cures.emplace_back("vs-integration-missing");
  }
  append(cures, repairs.environment_cures);
  Json json = {
      {"cures", cures},
      {"changed", repairs.integration_copied || (repairs.startup && repairs.startup->written)}};
  if (!plan.changes.empty()) {
    json["changes"] = changes_json(plan);
    json["needs_administrator"] = !repairs.integration.protected_folders.empty();
  }
  if (repairs.startup && !repairs.startup->file.empty()) {
    json["file"] = repairs.startup->file;
  }
  return json;
}

}  // namespace

std::string integration_preview(const Plan& plan) {
  return fmt::format("To cure vs-integration-missing, {}:\n{}", plan.summary,
                     printable(list_changes(plan)));
}

Report repairs_report(const Repairs& repairs, const HostFacts& facts, const Style& style) {
  Report report = diagnosis_report(repairs.diagnosis, style);
  if (!repairs.integration.protected_folders.empty()) {
    report.findings.insert(report.findings.begin(), needs_administrator(repairs));
  }
  report.findings = ranked(report.findings);
  if (const std::string text = repairs_text(repairs, facts); text.empty()) {
    report.closing +=
        "--fix has nothing to change. It leaves fixes that need root or a download to you.\n";
  } else {
    report.closing = text;
  }
  report.fields["fix"] = repairs_json(repairs);
  return report;
}

}  // namespace cuready::cli
