#include "observe/analysis/failed_calls.hpp"

#include <fmt/format.h>

#include "compat/causes.hpp"
#include "observe/analysis/failure_groups.hpp"
#include "observe/analysis/kernel_names.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

std::string error_name(const FailedCalls& calls) {
  return calls.error.empty() ? fmt::format("error {}", calls.code) : calls.error;
}

std::string name_or_a_kernel(const std::string& signature) {
  return signature.empty() ? "a kernel" : short_kernel_name(signature);
}

std::string range_of(const FailureGroup& group, std::string (*format)(std::uint64_t)) {
  return group.least == group.greatest
             ? format(group.least)
             : fmt::format("{} to {}", format(group.least), format(group.greatest));
}

Finding finding_saying(std::string_view cause, Severity severity, std::string summary,
                       std::vector<std::string> evidence) {
  Finding finding = with_severity(make_finding(cause, {}, std::move(evidence)), severity);
  finding.summary = std::move(summary);
  return finding;
}

Finding dead_kernel_finding(const FailureGroup& group) {
  const FailedCalls& first = *group.first;
  std::vector<std::string> evidence{
      fmt::format("{} was the first call to return {}", first.function, error_name(first))};
  if (!first.is_launch && !first.kernel.empty()) {
    evidence.push_back("the last kernel launched before it was " + short_kernel_name(first.kernel));
  }
  if (group.count > 1) {
    evidence.push_back(count_of(group.count - 1, "later call", "later calls") +
                       " failed with the same error, and did nothing");
  }
  return finding_saying(group.error.cause, Severity::error,
                        fmt::format("A kernel {}", group.error.words), std::move(evidence));
}

Finding rejected_launch_finding(const FailureGroup& group) {
  const FailedCalls& first = *group.first;
  std::string reason =
      group.error.words.empty() ? error_name(first) : std::string(group.error.words);
  if (group.fault) {
    reason = fmt::format("{} {}", range_of(group, with_commas), group.fault->words);
  } else if (group.error.cause == "no-kernel-image" && first.limits.arch != 0) {
    reason += fmt::format(", which is sm_{}", first.limits.arch);
  }
  std::vector<std::string> evidence{
      fmt::format("{} returned {}", first.function, error_name(first))};
  if (has_numbers(first)) {
    evidence.front() += fmt::format(" for grid {}, block {}", format_extent(first.shape.grid),
                                    format_extent(first.shape.block));
  }
  if (group.fault && group.without_numbers != 0) {
    evidence.push_back(fmt::format("{} of them had yet other sizes, which were not kept",
                                   with_commas(group.without_numbers)));
  }
  if (is_runtime_call(first)) {
    evidence.emplace_back(group.was_read
                              ? "the program fetched the error"
                              : "the program did not fetch the error with cudaGetLastError");
  }
  const std::string summary =
      fmt::format("{} of {} {} rejected: {}", count_of(group.count, "launch", "launches"),
                  name_or_a_kernel(first.kernel), group.count == 1 ? "was" : "were", reason);
  return finding_saying(group.fault ? group.fault->cause : group.error.cause,
                        group.was_read ? Severity::warning : Severity::error, summary,
                        std::move(evidence));
}

Finding failed_call_finding(const FailureGroup& group) {
  const FailedCalls& first = *group.first;
  std::string summary =
      fmt::format("{} to {} failed with {}", count_of(group.count, "call", "calls"), first.function,
                  error_name(first));
  if (group.greatest != 0) {
    summary += ": " + range_of(group, format_bytes);
  }
  if (group.error.cause == "gpu-out-of-memory" && first.device_memory_bytes != 0) {
    summary += fmt::format(", and the GPU has {} in all", format_bytes(first.device_memory_bytes));
  }
  return finding_saying(group.error.cause, Severity::warning, std::move(summary), {});
}

}  // namespace

std::vector<Finding> explain_failed_calls(std::span<const FailedCalls> failures) {
  std::vector<Finding> findings;
  for (const FailureGroup& group : group_failures(failures)) {
    if (group.error.nature == ErrorNature::of_kernel) {
      findings.push_back(dead_kernel_finding(group));
    } else if (group.first->is_launch) {
      findings.push_back(rejected_launch_finding(group));
    } else {
      findings.push_back(failed_call_finding(group));
    }
  }
  return findings;
}

}  // namespace cuready
