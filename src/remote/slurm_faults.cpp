#include <array>

#include "compat/causes.hpp"
#include "remote/slurm.hpp"
#include "util/lists.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

/// The lines that Slurm's programs wrote, without a login script's.
std::vector<std::string> slurm_lines(std::string_view log) {
  static const Regex own(
      R"(^(?:\[[\d:.T-]+\] )?(?:srun|sinfo|slurm\w*(?:-\S+)?): .*|.*\*\*\* (?:STEP|JOB) .*)");
  std::vector<std::string> lines;
  for (const std::string_view line : split_lines(log)) {
    if (contains(line, "queued and waiting") || contains(line, "has been allocated")) {
      // What came before told why the job had to wait, and not why it failed.
      lines.clear();
    } else if (own.match(line)) {
      add_once(lines, std::string(line));
    }
  }
  return lines;
}

/// Which value of slurm-job-ended tells how.
std::string_view how_the_job_ended(std::string_view log) {
  struct Sign {
    std::string_view words;
    std::string_view value;
  };
  constexpr std::array signs = {
      Sign{"due to time limit", "out_of_time"}, Sign{"oom-kill", "out_of_memory"},
      Sign{"oom_kill", "out_of_memory"},        Sign{"out of memory", "out_of_memory"},
      Sign{"memory limit", "out_of_memory"},    Sign{"preempt", "preempted"},
      Sign{"node failure", "node_failed"},      Sign{"cancelled", "cancelled"},
      Sign{"has been revoked", "cancelled"},    Sign{"force terminated", "cancelled"},
      Sign{"step aborted", "cancelled"}};
  const std::string text = to_lower(log);
  const Sign* sign = find_first(signs, [&](const Sign& one) { return contains(text, one.words); });
  return sign != nullptr ? sign->value : "";
}

/// Slurm's first, and most specific, word on a request that it did not grant.
std::string refusal_reason(const std::vector<std::string>& lines) {
  static const Regex lead(R"(^(?:\S+: )(?:error: |fatal: )?(?:Unable to allocate resources: )?)");
  return lead.replace_all(lines.front(), "");
}

}  // namespace

std::optional<Finding> slurm_finding_of(const LinkFault& fault, const Target& target) {
  using enum LinkFault::Kind;
  CauseValues values = {{"target", target.name},
                        {"partition", target.partition},
                        {"login", target.login ? target.login->host : ""},
                        {"address", address_of(target)}};
  constexpr int command_not_found = 127;
  if (target.login ? fault.kind == refused && fault.status == command_not_found
                   : fault.kind == not_started) {
    return make_finding("slurm-not-installed", values);
  }
  const std::vector<std::string> lines = slurm_lines(fault.log);
  // Slurm's last words can be lost with the job, so any end that is not ssh's own is the job's.
  constexpr int ssh_has_failed = 255;
  const bool job_is_over = fault.kind == lost && (!target.login || fault.status != ssh_has_failed);
  if (!job_is_over && (lines.empty() || (fault.kind != refused && fault.kind != lost))) {
    return std::nullopt;
  }
  const std::string said = join(lines, "\n");
  if (const std::string_view how = how_the_job_ended(said); fault.kind == lost || !how.empty()) {
    values[std::string(how)] = target.name;
    return make_finding("slurm-job-ended", values, lines);
  }
  if (contains(said, "Invalid partition name") || contains(said, "No partition specified")) {
    return make_finding("slurm-partition-unknown", values, lines);
  }
  if (contains(said, "Requested nodes are busy")) {
    return make_finding("slurm-node-busy", values, lines);
  }
  if (contains(said, "contact slurm controller") || contains(said, "configuration source") ||
      contains(said, "configuration file")) {
    return make_finding("slurm-unreachable", values, lines);
  }
  values["reason"] = refusal_reason(lines);
  return make_finding("slurm-request-refused", values, lines);
}

}  // namespace cuready::remote
