#include "compat/pytorch_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <ranges>
#include <tuple>

#include "compat/architectures.hpp"
#include "compat/machine_gpus.hpp"
#include "util/lists.hpp"
#include "util/shell.hpp"

namespace cuready {
namespace {

/// PyTorch's kernels for servers do not run on a Jetson of the same family.
bool torch_serves(std::span<const Arch> archs, Arch gpu) {
  const Architecture* row = find_architecture(gpu);
  const bool is_board = row != nullptr && row->is_tegra;
  return std::ranges::any_of(archs, [&](Arch arch) {
    return is_board ? arch.number == gpu.number : machine_code_runs_on(arch, gpu.plain());
  });
}

Finding torch_lacks_gpu(const std::string& name, const NamedGpu& gpu, std::string evidence) {
  return make_finding("no-kernel-image",
                      {{"program", "PyTorch " + name},
                       {"gpu", gpu.name == gpu.arch.sm() ? "" : gpu.name},
                       {"arch", gpu.arch.sm()},
                       {"wheel", "yes"}},
                      {std::move(evidence)});
}

/// Wheels bring machine code, so the driver need not be able to compile their PTX.
std::vector<Finding> check_torch_driver(const std::string& name, const Version& cuda,
                                        const DriverFacts& driver) {
  std::vector<Finding> findings = check_driver(cuda, driver);
  std::erase_if(findings, [](const Finding& one) { return one.severity != Severity::error; });
  for (Finding& finding : findings) {
    finding.evidence.push_back(fmt::format("PyTorch {} was built with that CUDA", name));
  }
  return findings;
}

/// Counts minor releases, of which PyTorch 1 had fourteen.
int torch_series_number(const Version& version) {
  return ((version.part(0) - 1) * 14) + version.part(1);
}

/// Lower is nearer. A later release wins a tie, since code more often runs on it.
auto torch_distance(const TorchBuild& build, const TorchName& wanted) {
  const int steps = torch_series_number(build.version) - torch_series_number(wanted.version);
  const bool is_exact = wanted.version.size() > 2 && build.version == wanted.version;
  return std::tuple(!is_exact, std::abs(steps), steps < 0, -build.version.part(2),
                    build.cuda != wanted.cuda, !build.is_default,
                    build.cuda.part(0) != wanted.cuda.value_or(Version()).part(0),
                    -build.cuda.part(0), -build.cuda.part(1));
}

}  // namespace

TorchMachine torch_machine(const Inventory& inventory) {
  const System& system = inventory.system;
  const WheelPlatform on_linux =
      system.cpu == "aarch64" ? WheelPlatform::linux_arm : WheelPlatform::linux_x86;
  return {.gpus = machine_gpus(inventory),
          .driver = driver_facts(inventory),
          .platform = system.platform == Platform::windows ? WheelPlatform::windows : on_linux,
          .glibc = system.glibc};
}

std::optional<Version> cuda_of_active_torch(const Inventory& inventory) {
  const auto& python = inventory.python;
  return python && python->torch ? python->torch->cuda : std::nullopt;
}

std::optional<TorchBuild> find_torch_build(const TorchName& name, WheelPlatform platform) {
  const std::vector<TorchBuild> builds = torch_builds(platform);
  for (const TorchBuild& build : std::views::reverse(builds)) {
    if (build.version.is_within(name.version) &&
        (name.cuda ? build.cuda == *name.cuda : build.is_default)) {
      return build;
    }
  }
  return std::nullopt;
}

std::vector<Finding> check_torch_build(const TorchBuild& build, const TorchMachine& machine) {
  std::vector<Finding> findings;
  for (const NamedGpu& gpu : machine.gpus) {
    if (!torch_serves(build.archs, gpu.arch)) {
      findings.push_back(
          torch_lacks_gpu(build.name(), gpu, "it has code for " + join_archs(build.archs)));
    }
  }
  append(findings, check_torch_driver(build.name(), build.cuda, machine.driver));
  if (machine.glibc && build.glibc && *machine.glibc < *build.glibc) {
    findings.push_back(
        make_finding("pytorch-needs-newer-glibc", {{"torch", build.name()},
                                                   {"needed", build.glibc->text()},
                                                   {"glibc", machine.glibc->text()}}));
  }
  return findings;
}

std::vector<Finding> check_installed_torch(const Torch& torch, const TorchMachine& machine) {
  if (!torch.cuda) {
    return {make_finding("pytorch-cpu-only-build", {{"torch", torch.version}, {"gpu", "yes"}})};
  }
  std::vector<Arch> archs = torch.archs;
  const auto name = parse_torch_name(torch.version);
  if (archs.empty() && name && name->cuda) {  // Only PyTorch's own builds have such a tag.
    archs = find_torch_build(*name, machine.platform).value_or(TorchBuild()).archs;
  }
  std::vector<Finding> findings;
  for (const NamedGpu& gpu : machine.gpus) {
    // A wheel of unknown contents still cannot hold what its toolkit could not compile.
    if (archs.empty() ? find_architecture(gpu.arch) == nullptr ||
                            torch_serves(archs_of_release(*torch.cuda), gpu.arch)
                      : torch_serves(archs, gpu.arch)) {
      continue;
    }
    Finding finding = torch_lacks_gpu(torch.version, gpu,
                                      archs.empty() ? "it was built with CUDA " + torch.cuda->text()
                                                    : "it has code for " + join_archs(archs));
    if (std::ranges::any_of(torch.ptx, [&](Arch arch) { return ptx_runs_on(arch, gpu.arch); })) {
      finding.evidence.emplace_back("its PTX may run, after a long compilation at each first use");
    }
    findings.push_back(std::move(finding));
  }
  append(findings, check_torch_driver(torch.version, *torch.cuda, machine.driver));
  return findings;
}

std::vector<TorchBuild> working_torch_builds(const TorchName& wanted, const TorchMachine& machine) {
  std::vector<TorchBuild> builds = torch_builds(machine.platform);
  std::erase_if(
      builds, [&](const TorchBuild& build) { return !check_torch_build(build, machine).empty(); });
  std::ranges::sort(builds, {}, [&](const TorchBuild& one) { return torch_distance(one, wanted); });
  return builds;
}

std::vector<Finding> with_nearest_torch(std::vector<Finding> findings, const TorchName& wanted,
                                        const TorchMachine& machine) {
  if (!has_error(findings)) {
    return findings;
  }
  CauseValues values;
  const std::vector<TorchBuild> builds = working_torch_builds(wanted, machine);
  if (machine.driver.platform == Platform::jetson && builds.empty()) {
    values["jetson"] = "yes";
  } else if (builds.empty()) {
    return findings;
  } else {
    const TorchBuild& nearest = builds.front();
    values = {{"torch", nearest.name()},
              {"pythons", nearest.oldest_python.text() + " to " + nearest.newest_python.text()},
              {"words", shell_join(torch_install_words(nearest, torch_index()))}};
  }
  const std::vector<Fix> advice = make_finding("pytorch-other-build", values).fixes;
  for (Finding& finding : findings) {
    // Nobody rebuilds a wheel, whereas a newer driver is a cure too.
    if (finding.id != "driver-too-old") {
      finding.fixes.clear();
    }
    finding.fixes.insert(finding.fixes.begin(), advice.begin(), advice.end());
  }
  return findings;
}

}  // namespace cuready
