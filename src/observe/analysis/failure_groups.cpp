#include "observe/analysis/failure_groups.hpp"

#include <algorithm>
#include <array>

#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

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

/// Libraries probe with these, and take a failure for "no".
bool is_question(const FailedCalls& calls) {
  if (is_runtime_call(calls)) {
    return calls.function.starts_with("cudaPointerGetAttributes") ||
           calls.function.starts_with("cudaGetDriverEntryPoint");
  }
  return contains(calls.function, "Get") || contains(calls.function, "Query");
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

}  // namespace

bool is_runtime_call(const FailedCalls& calls) {
  return calls.function.starts_with("cuda");
}

bool has_numbers(const FailedCalls& calls) {
  return calls.is_launch ? calls.shape != LaunchShape{} : calls.bytes != 0;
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

}  // namespace cuready
