#include <array>

#include "diagnosis/report.hpp"
#include "output/json_values.hpp"
#include "verification/report.hpp"

namespace cuready::verification {
namespace {

template <class Enum, std::size_t count>
const char* name_among(const std::array<const char*, count>& names, Enum value) {
  return names.at(static_cast<std::size_t>(value));
}

Json launched_kernel_json(const TimeTotal& kernel) {
  return {{"name", kernel.name}, {"launches", kernel.count}};
}

Json run_json(const RunRecord& run) {
  return {{"command", run.command},
          {"exit_status", run.status},
          {"timed_out", run.ending == RunEnding::timed_out},
          {"seconds", std::chrono::duration<double>(run.profile.wall).count()},
          {"kernels", json_list(run.profile.kernels, launched_kernel_json)}};
}

Json divergence_json(const Discrepancy& divergence) {
  return {{"in", name_among(std::array{"gpu_data", "output", "file"}, divergence.aspect)},
          {"place", divergence.place},
          {"count", divergence.count},
          {"after_kernels", divergence.kernels}};
}

Json comparison_json(const Comparison& comparison) {
  return {{"gpu_data",
           name_among(std::array{"unknown", "within_rounding", "identical"}, comparison.data)},
          {"copies", comparison.readbacks},
          {"bytes", comparison.bytes},
          {"lines", comparison.lines},
          {"files", comparison.files},
          {"differences", json_list(comparison.divergences, divergence_json)}};
}

Json reference_json(const ReferenceResult& reference) {
  return {{"kind", name_among(std::array{"before_port", "tree", "program"}, reference.kind)},
          {"path", json_or_null(reference.path)},
          {"toolchain", reference.toolchain ? json_of(*reference.toolchain) : Json()},
          {"old_scheduling", reference.has_old_scheduling},
          {"confirms", reference.confirms},
          {"comparison", reference.comparison ? comparison_json(*reference.comparison) : Json()}};
}

}  // namespace

Json verification_json(const VerifiedProject& verified) {
  const Verification& verification = verified.verification;
  const auto& build = verified.build;
  return {{"result", name_of(verification.outcome)},
          {"built", build ? Json(build->succeeded) : Json()},
          {"toolchain", build && build->toolchain ? json_of(*build->toolchain) : Json()},
          {"run", verification.run ? run_json(*verification.run) : Json()},
          {"sanitizer",
           name_among(std::array{"not_run", "partial", "complete"}, verification.sanitizer)},
          {"reference", verification.reference ? reference_json(*verification.reference) : Json()}};
}

}  // namespace cuready::verification
