#pragma once

#include "commands/common/on_option.hpp"
#include "commands/doctor/doctor.hpp"

namespace cuready::cli {

/// `doctor` for each target in the list that --on gives, or for each of their nodes.
Result<Report> doctor_fleet(Context& context, const OnOption& on, bool all_nodes,
                            const DoctorRequest& request);

}  // namespace cuready::cli
