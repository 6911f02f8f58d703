#include "commands/doctor/fix.hpp"

#include <fmt/format.h>

#include "apply/apply.hpp"
#include "commands/common/prompts.hpp"
#include "commands/common/startup_file.hpp"
#include "commands/doctor/copy_integration.hpp"
#include "compat/causes.hpp"
#include "diagnosis/diagnose.hpp"
#include "diagnosis/report.hpp"
#include "host/typed_path.hpp"
#include "output/plan_report.hpp"
#include "toolchain/persist_environment.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::cli {
namespace {

/// What --fix has done, or with --dry-run would do.
struct Repairs {
  std::vector<std::string> cures;
  std::string text;
  bool changed = false;
  Json fields = Json::object();
  /// What stood in the way.
  std::vector<Finding> findings;
};

Finding needs_administrator(const IntegrationCopy& copy, bool dry_run) {
  std::vector<std::string> evidence;
  for (const std::string& folder : copy.protected_folders) {
    evidence.push_back("this process may not write to " + folder);
  }
  return with_severity(make_finding("needs-administrator", {}, evidence),
                       dry_run ? Severity::warning : Severity::error);
}

Result<void> repair_integration(Context& context, const IntegrationCopy& copy, bool dry_run,
                                Repairs& repairs) {
  const Plan& plan = copy.plan;
  if (plan.changes.empty()) {
    return {};
  }
  const bool is_protected = !copy.protected_folders.empty();
  repairs.fields["changes"] = changes_json(plan);
  repairs.fields["needs_administrator"] = is_protected;
  if (is_protected) {
    repairs.findings.push_back(needs_administrator(copy, dry_run));
  }
  if (is_protected && !dry_run) {
    repairs.text += "Nothing was copied into Visual Studio.\n";
    return {};
  }
  repairs.cures.emplace_back("vs-integration-missing");
  const std::string files = printable(list_changes(plan));
  const std::string preview =
      fmt::format("To cure vs-integration-missing, {}:\n{}", plan.summary, files);
  if (dry_run) {
    repairs.text += preview;
    return {};
  }
  const std::string folder = path::parent(plan.changes.front().path);
  return confirm_change(context, "Visual Studio's own folders", preview)
      .and_then([&] { return apply_plan(context.host, plan); })
      .map([&](const JournalId& /*entry*/) {
        repairs.changed = true;
        repairs.text +=
            fmt::format("Cured vs-integration-missing:\n{}To take it back: cuready undo {}\n",
                        files, typed_path(context.host.facts(), folder));
      });
}

Result<void> repair_environment(Context& context, const Diagnosis& diagnosis, bool dry_run,
                                Repairs& repairs) {
  std::vector<std::string> cured;
  for (const Finding& finding : findings_of(diagnosis)) {
    if (environment_cures(finding, diagnosis)) {
      cured.push_back(finding.id);
    }
  }
  if (cured.empty()) {
    return {};
  }
  return persist_environment_plan(context.host, *diagnosis.choice.toolchain)
      .and_then([&](const Plan& plan) { return persist_environment(context, plan, dry_run); })
      .map([&](const Report& written) {
        repairs.cures.insert(repairs.cures.end(), cured.begin(), cured.end());
        repairs.text += "To cure " + join(cured, ", ") + ":\n" + written.body;
        repairs.changed = repairs.changed || written.fields["changed"] == true;
        repairs.fields.update(written.fields);
      });
}

Report report_with_repairs(const Diagnosis& diagnosis, const Repairs& repairs, const Style& style) {
  Report report = diagnosis_report(diagnosis, style);
  report.findings.insert(report.findings.begin(), repairs.findings.begin(), repairs.findings.end());
  report.findings = ranked(report.findings);
  if (repairs.text.empty()) {
    report.closing +=
        "--fix has nothing to change. It leaves fixes that need root or a download to you.\n";
  } else {
    report.closing = repairs.text;
  }
  Json& fix = report.fields["fix"];
  fix = {{"cures", repairs.cures}, {"changed", false}};
  fix.update(repairs.fields);
  fix["changed"] = repairs.changed;
  return report;
}

}  // namespace

Result<Report> apply_doctor_fixes(Context& context, const DoctorRequest& request,
                                  const Diagnosis& diagnosis, bool dry_run) {
  Repairs repairs;
  return plan_integration_copy(context.host, diagnosis)
      .and_then([&](const IntegrationCopy& copy) {
        return repair_integration(context, copy, dry_run, repairs);
      })
      .and_then([&] {
        // A copy takes effect at once, so the report is of the machine as it is now.
        return repairs.changed ? examine(context.host, request) : Result<Diagnosis>(diagnosis);
      })
      .and_then([&](const Diagnosis& current) {
        return repair_environment(context, current, dry_run, repairs).map([&] {
          return report_with_repairs(current, repairs, context.style);
        });
      });
}

}  // namespace cuready::cli
