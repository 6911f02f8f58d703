#include "commands/compat/pytorch.hpp"

#include <algorithm>

#include "compat/architectures.hpp"
#include "compat/pytorch_rules.hpp"
#include "util/lists.hpp"

namespace cuready {
namespace {

TorchMachine torch_machine_of(const Combination& combination) {
  const bool is_board = combination.platform == Platform::jetson ||
                        std::ranges::any_of(combination.gpus, [](const NamedGpu& gpu) {
                          const Architecture* row = find_architecture(gpu.arch);
                          return row != nullptr && row->is_tegra;
                        });
  TorchMachine machine{
      .gpus = gpus_of(combination), .driver = driver_of(combination), .glibc = combination.glibc};
  if (is_board) {
    machine.platform = WheelPlatform::linux_arm;
    machine.driver.platform = Platform::jetson;
  } else if (combination.platform == Platform::windows) {
    machine.platform = WheelPlatform::windows;
  }
  return machine;
}

/// Whether the name stands for a wheel without CUDA, as a plain version does on Windows.
bool names_cpu_wheel(const TorchName& torch, WheelPlatform platform) {
  return torch.is_cpu_only || (!torch.cuda && !find_torch_build(torch, platform) &&
                               find_torch_build(torch, WheelPlatform::linux_x86));
}

std::vector<Finding> check_named_torch(const TorchName& torch,
                                       const std::optional<TorchBuild>& build,
                                       const TorchMachine& machine) {
  if (names_cpu_wheel(torch, machine.platform)) {
    return {
        make_finding("pytorch-cpu-only-build", {{"torch", torch.version.text()}, {"gpu", "yes"}})};
  }
  if (build) {
    return check_torch_build(*build, machine);
  }
  const std::string for_cuda = torch.cuda ? " for CUDA " + torch.cuda->text() : "";
  std::vector<Finding> findings = {beyond_tables("PyTorch " + torch.version.text() + for_cuda)};
  if (torch.cuda) {
    append(findings,
           check_installed_torch({.version = torch.version.text(), .cuda = torch.cuda}, machine));
  }
  return findings;
}

void keep_toolkits_for(const TorchBuild& build, Assessment& assessment) {
  auto& fitting = assessment.fitting_cuda;
  std::erase_if(fitting, [&](const Version& cuda) { return cuda.part(0) != build.cuda.part(0); });
  assessment.ranges.front().range = describe_releases(fitting);
  assessment.ranges.insert(
      assessment.ranges.begin(),
      {{"torch", build.name()},
       {"torchvision", build.torchvision.text()},
       {"torchaudio", build.torchaudio ? build.torchaudio->text() : "none"},
       {"python", build.oldest_python.text() + " to " + build.newest_python.text()}});
}

}  // namespace

TorchAssessment assess_with_torch(const Combination& combination, const TorchName& torch) {
  const TorchMachine machine = torch_machine_of(combination);
  TorchAssessment result{.assessment = assess(combination)};
  if (!torch.is_cpu_only) {
    result.named = find_torch_build(torch, machine.platform);
  }
  std::vector<Finding> findings = ranked(check_named_torch(torch, result.named, machine));
  if (!has_error(findings)) {
    result.nearest = result.named;
  } else if (const auto builds = working_torch_builds(torch, machine); !builds.empty()) {
    result.nearest = builds.front();
  }
  findings = with_nearest_torch(std::move(findings), torch, machine);
  if (const auto& build = result.named;
      build && combination.cuda && combination.cuda->part(0) != build->cuda.part(0)) {
    findings.push_back(
        make_finding("pytorch-toolkit-mismatch",
                     {{"cuda", combination.cuda->text()}, {"torch_cuda", build->cuda.text()}}));
  }
  Assessment& assessment = result.assessment;
  if (result.nearest) {
    keep_toolkits_for(*result.nearest, assessment);
  }
  append(findings, std::move(assessment.findings));
  assessment.findings = ranked(findings);
  assessment.verdict = verdict_of(assessment.findings);
  return result;
}

}  // namespace cuready
