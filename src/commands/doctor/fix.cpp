#include "commands/doctor/fix.hpp"

#include "apply/apply.hpp"
#include "commands/common/prompts.hpp"
#include "commands/doctor/fix_report.hpp"
#include "diagnosis/diagnose.hpp"
#include "toolchain/persist_environment.hpp"

namespace cuready::cli {
namespace {

Result<void> repair_integration(Context& context, const DoctorRequest& request, Repairs& repairs) {
  const IntegrationCopy& copy = repairs.integration;
  if (copy.plan.changes.empty() || !copy.protected_folders.empty() || repairs.dry_run) {
    return {};
  }
  return confirm_change(context, "Visual Studio's own folders", integration_preview(copy.plan))
      .and_then([&] { return apply_plan(context.host, copy.plan); })
      .and_then([&](const JournalId& /*entry*/) { return examine(context.host, request); })
      .map([&](Diagnosis current) {
        repairs.integration_copied = true;
        repairs.diagnosis = std::move(current);
      });
}

Result<void> repair_environment(Context& context, Repairs& repairs) {
  for (const Finding& finding : findings_of(repairs.diagnosis)) {
    if (environment_cures(finding, repairs.diagnosis)) {
      repairs.environment_cures.push_back(finding.id);
    }
  }
  if (repairs.environment_cures.empty()) {
    return {};
  }
  return persist_environment_plan(context.host, *repairs.diagnosis.choice.toolchain)
      .and_then(
          [&](const Plan& plan) { return persist_environment(context, plan, repairs.dry_run); })
      .map([&](StartupChange change) { repairs.startup = std::move(change); });
}

}  // namespace

Result<Repairs> apply_doctor_fixes(Context& context, const DoctorRequest& request,
                                   const Diagnosis& diagnosis, bool dry_run) {
  Repairs repairs{.dry_run = dry_run, .diagnosis = diagnosis};
  return plan_integration_copy(context.host, diagnosis)
      .and_then([&](IntegrationCopy copy) {
        repairs.integration = std::move(copy);
        return repair_integration(context, request, repairs);
      })
      .and_then([&] { return repair_environment(context, repairs); })
      .map([&] { return repairs; });
}

}  // namespace cuready::cli
