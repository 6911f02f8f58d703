#pragma once

#include "commands/common/subcommand.hpp"
#include "commands/doctor/doctor.hpp"

namespace cuready::cli {

/// `doctor --fix`: copies a missing MSBuild integration into Visual Studio, and keeps the
/// toolchain's environment in the start-up file. `diagnosis` is what `request` gave.
Result<Report> apply_doctor_fixes(Context& context, const DoctorRequest& request,
                                  const Diagnosis& diagnosis, bool dry_run);

}  // namespace cuready::cli
