#include "measure/failed_calls.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compat/causes.hpp"
#include "measure/kernel_names.hpp"
#include "measure/launch_faults.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

enum class ErrorNature : std::uint8_t {
  of_call,
  /// A kernel died. Some later call reports it, and so does every call after that.
  of_kernel,
  harmless,
};

struct KnownError {
  /// The runtime's and the driver's name, as comparable() gives them.
  std::string_view name;
  ErrorNature nature = ErrorNature::of_call;
  std::string_view cause;
  std::string_view words;
};

constexpr auto known_errors = std::to_array<KnownError>({
    {"illegaladdress", ErrorNature::of_kernel, "illegal-memory-access", "used an illegal address"},
    {"misalignedaddress", ErrorNature::of_kernel, "illegal-memory-access",
     "used a misaligned address"},
    {"invalidaddressspace", ErrorNature::of_kernel, "illegal-memory-access",
     "used an address in the wrong memory space"},
    {"assert", ErrorNature::of_kernel, "device-side-assert", "failed an assertion"},
    {"illegalinstruction", ErrorNature::of_kernel, "kernel-died", "met an illegal instruction"},
    {"invalidpc", ErrorNature::of_kernel, "kernel-died", "jumped to an invalid address"},
    {"hardwarestackerror", ErrorNature::of_kernel, "kernel-died", "overran its stack"},
    {"launchfailure", ErrorNature::of_kernel, "kernel-died", "crashed"},
    {"launchfailed", ErrorNature::of_kernel, "kernel-died", "crashed"},
    {"launchtimeout", ErrorNature::of_kernel, "kernel-died", "was stopped for running too long"},
    {"nokernelimagefordevice", ErrorNature::of_call, "no-kernel-image", "no code for this GPU"},
    {"nobinaryforgpu", ErrorNature::of_call, "no-kernel-image", "no code for this GPU"},
    {"unsupportedptxversion", ErrorNature::of_call, "ptx-too-new-for-driver",
     "PTX too new for the driver"},
    {"launchoutofresources", ErrorNature::of_call, "too-many-launch-resources",
     "more registers than a block can have"},
    {"invalidconfiguration", ErrorNature::of_call, "invalid-launch-configuration",
     "an invalid grid or block size"},
    {"memoryallocation", ErrorNature::of_call, "gpu-out-of-memory", "out of memory"},
    {"outofmemory", ErrorNature::of_call, "gpu-out-of-memory", "out of memory"},
    {"invaliddevice", ErrorNature::of_call, "invalid-device-ordinal", "no such GPU"},
    {"cudartunloading", ErrorNature::harmless},
    {"deinitialized", ErrorNature::harmless},
    {"peeraccessalreadyenabled", ErrorNature::harmless},
});

std::string comparable(std::string_view error) {
  return replace_all(replace_all(to_lower(error), "_", ""), "cudaerror", "");
}

KnownError nature_of(const FailedCalls& calls) {
  const std::string name = comparable(calls.error);
  const auto* known = find_first(known_errors, [&](const auto& e) { return e.name == name; });
  const bool is_about_host_memory =
      contains(calls.function, "Host") && known != nullptr && known->cause == "gpu-out-of-memory";
  return known != nullptr && !is_about_host_memory ? *known
                                                   : KnownError{.cause = "cuda-call-failed"};
}

bool is_runtime_call(const FailedCalls& calls) {
  return calls.function.starts_with("cuda");
}

/// Libraries probe with these, and take a failure for "no".
bool is_question(const FailedCalls& calls) {
  if (is_runtime_call(calls)) {
    return calls.function.starts_with("cudaPointerGetAttributes") ||
           calls.function.starts_with("cudaGetDriverEntryPoint");
  }
  return contains(calls.function, "Get") || contains(calls.function, "Query");
}

std::string error_name(const FailedCalls& calls) {
  return calls.error.empty() ? fmt::format("error {}", calls.code) : calls.error;
}

std::string name_or_a_kernel(const std::string& signature) {
  return signature.empty() ? "a kernel" : short_kernel_name(signature);
}

/// Failures that one finding tells of.
struct FailureGroup {
  const FailedCalls* first = nullptr;
  KnownError error;
  std::optional<LaunchFault> fault;
  std::uint64_t count = 0;
  /// How many of them the profiler counted without their numbers.
  std::uint64_t without_numbers = 0;
  bool was_read = true;
  /// Of the number at fault, or of the sizes in bytes.
  std::uint64_t least = UINT64_MAX;
  std::uint64_t greatest = 0;
};

bool has_numbers(const FailedCalls& calls) {
  return calls.is_launch ? calls.shape != LaunchShape{} : calls.bytes != 0;
}

bool belongs(const FailureGroup& group, const FailedCalls& calls,
             const std::optional<LaunchFault>& fault) {
  const FailedCalls& first = *group.first;
  if (group.error.nature == ErrorNature::of_kernel) {
    return comparable(first.error) == comparable(calls.error);
  }
  if (first.function != calls.function || first.code != calls.code) {
    return false;
  }
  const auto words = [](const std::optional<LaunchFault>& f) { return f ? f->words : ""; };
  return !calls.is_launch || (first.kernel == calls.kernel &&
                              (!has_numbers(calls) || words(group.fault) == words(fault)));
}

std::vector<FailureGroup> group_failures(std::span<const FailedCalls> failures) {
  std::vector<FailureGroup> groups;
  for (const FailedCalls& calls : failures) {
    const KnownError error = nature_of(calls);
    if (error.nature == ErrorNature::harmless ||
        (error.nature == ErrorNature::of_call && is_question(calls))) {
      continue;
    }
    const auto fault = find_launch_fault(calls.shape, calls.limits);
    auto* group = find_first(groups, [&](const auto& g) { return belongs(g, calls, fault); });
    if (group == nullptr) {
      group = &groups.emplace_back(FailureGroup{.first = &calls, .error = error, .fault = fault});
    }
    group->count += calls.count;
    group->was_read = group->was_read && calls.was_read;
    if (has_numbers(calls)) {
      group->least = std::min(group->least, fault ? fault->value : calls.bytes);
      group->greatest = std::max(group->greatest, fault ? fault->value : calls.bytes);
    } else {
      group->without_numbers += calls.count;
    }
  }
  return groups;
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
