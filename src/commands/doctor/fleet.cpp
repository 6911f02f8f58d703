#include "commands/doctor/fleet.hpp"

#include <algorithm>

#include "commands/doctor/fleet_survey.hpp"
#include "commands/doctor/report/fleet.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::cli {

Result<Report> doctor_fleet(Context& context, const OnOption& on, bool all_nodes,
                            const DoctorRequest& request) {
  remote::FleetRequest fleet{
      .all_nodes = all_nodes, .toolchain = request.toolchain, .project = request.project};
  for (const std::string_view name : split(on.text(), ',')) {
    if (trim(name).empty()) {
      continue;
    }
    const auto target = on.resolve(context.host, std::string(trim(name)));
    if (!target) {
      return failure(target.error());
    }
    add_once(fleet.targets, *target);
  }
  if (all_nodes && std::ranges::count(fleet.targets, TargetKind::slurm, &Target::kind) == 0) {
    return failure(ErrorKind::usage, "--all-nodes needs --on with a Slurm target");
  }
  if (fleet.targets.empty()) {
    return failure(ErrorKind::usage, "--on names no machine");
  }
  auto members = remote::examine_fleet(context.host, context.console, fleet);
  if (!members) {
    return failure(members.error());
  }
  for (FleetMember& member : *members) {
    Subject subject = context.subject;
    subject.on = on_words(context.host, member.named_by);
    member.subject = subject.values();
  }
  return fleet_report(*members, context.style);
}

}  // namespace cuready::cli
