#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/common/startup_file.hpp"
#include "commands/common/subcommand.hpp"
#include "commands/doctor/copy_integration.hpp"
#include "commands/doctor/doctor.hpp"

namespace cuready::cli {

/// What `doctor --fix` has done, or with --dry-run would do.
struct Repairs {
  bool dry_run = false;
  /// The machine as it is after the repairs that take effect at once.
  Diagnosis diagnosis;
  IntegrationCopy integration;
  bool integration_copied = false;
  /// The ids of the findings that the start-up block cures.
  std::vector<std::string> environment_cures;
  std::optional<StartupChange> startup;
};

/// Copies a missing MSBuild integration into Visual Studio, and keeps the toolchain's environment
/// in the start-up file. `diagnosis` is what `request` gave.
Result<Repairs> apply_doctor_fixes(Context& context, const DoctorRequest& request,
                                   const Diagnosis& diagnosis, bool dry_run);

}  // namespace cuready::cli
