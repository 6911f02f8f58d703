#include "compat/choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "compat/causes.hpp"
#include "compat/compiler_choice.hpp"
#include "compat/gpu_rules.hpp"
#include "compat/install_advice.hpp"
#include "compat/machine_gpus.hpp"
#include "compat/pytorch_rules.hpp"
#include "compat/releases.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// A toolkit with its best compiler, and all that speaks against the pair.
struct Candidate {
  const Toolkit* toolkit = nullptr;
  CompilerChoice compiler;
  std::vector<Finding> findings;
  /// The CUDA of the active PyTorch, which builds extensions with that major version alone.
  std::optional<Version> torch_cuda;

  /// Greater is better.
  [[nodiscard]] auto merit() const {
    const auto& origins = toolkit->origins;
    // A distribution's nvcc is on PATH without anyone having put it there.
    const bool put_on_path = has(origins, ToolkitOrigin::path) && toolkit->root != "/usr";
    return std::tuple(!has_error(findings), !toolkit->include_directory.empty(),
                      has(origins, ToolkitOrigin::cudacxx), suits_torch(),
                      has(origins, ToolkitOrigin::cuda_home), put_on_path,
                      origins.front() != ToolkitOrigin::conda, findings.empty(),
                      toolkit->version.release() == torch_cuda, toolkit->version);
  }

  [[nodiscard]] bool suits_torch() const {
    return torch_cuda && torch_cuda->part(0) == toolkit->version.part(0);
  }
};

std::vector<NamedGpu> targets_of(const Toolkit& toolkit, const Inventory& inventory,
                                 const ToolchainRequest& request) {
  std::vector<NamedGpu> targets;
  for (const Arch& arch : request.archs) {
    targets.push_back({.name = arch.sm(), .arch = arch});
  }
  targets = targets.empty() ? machine_gpus(inventory) : targets;
  for (NamedGpu& target : targets) {
    // A retargeted build holds PTX, which the driver compiles for a GPU that came later.
    if (request.retarget && !toolkit.archs.empty()) {
      target.arch = std::min(target.arch.plain(), toolkit.archs.back());
    }
  }
  return targets;
}

Candidate try_toolkit(const Toolkit& toolkit, const Inventory& inventory,
                      const ToolchainRequest& request) {
  Candidate candidate{.toolkit = &toolkit, .torch_cuda = cuda_of_active_torch(inventory)};
  if (!toolkit.problem.empty()) {
    candidate.findings = {broken_toolkit(toolkit)};
    return candidate;
  }
  for (const NamedGpu& gpu : machine_gpus(inventory)) {
    append(candidate.findings, check_board(toolkit.version, gpu, inventory.system.platform));
  }
  for (const NamedGpu& target : targets_of(toolkit, inventory, request)) {
    for (const Finding& finding : check_target(toolkit, target)) {
      // No edit to the project's files can cure what the request itself asks for.
      candidate.findings.push_back(with_values(finding, {{"asked", "yes"}}));
    }
  }
  append(candidate.findings,
         check_driver(toolkit.version, driver_facts(inventory), machine_gpus(inventory)));
  candidate.compiler = choose_compiler(toolkit, inventory, request);
  append(candidate.findings, candidate.compiler.findings);
  candidate.findings = with_board_advice(ranked(candidate.findings), inventory);
  return candidate;
}

bool is_ordered(const Toolkit& toolkit, const Inventory& inventory,
                const ToolchainRequest& request) {
  const bool is_cudacxx = has(toolkit.origins, ToolkitOrigin::cudacxx);
  if (request.cuda) {
    // nvcc does not say which update it came with.
    const Version series = names_update(*request.cuda) ? request.cuda->release() : *request.cuda;
    return toolkit.version.size() > 0 && toolkit.version.is_within(series);
  }
  return is_cudacxx || toolkit_from(inventory, ToolkitOrigin::cudacxx) == nullptr;
}

/// Returns the newest release that the machine's GPUs and driver can run, or "" if it has no GPU.
std::string newest_fitting_release(const Inventory& inventory) {
  const std::vector<NamedGpu> gpus = machine_gpus(inventory);
  std::string newest;
  for (const CudaRelease& release : cuda_releases()) {
    const auto is_target = [toolkit = toolkit_of_release(release.version)](const NamedGpu& gpu) {
      return has(toolkit.archs, gpu.arch);
    };
    if (!gpus.empty() && std::ranges::all_of(gpus, is_target) &&
        check_driver(release.version, driver_facts(inventory)).empty()) {
      newest = release.version.text();
    }
  }
  return newest;
}

Finding no_toolkit_finding(const Inventory& inventory, const ToolchainRequest& request) {
  CauseValues values = install_advice(inventory);
  values["cuda"] = text_of(request.cuda);
  values["fitting_cuda"] = inventory.windows ? newest_fitting_release(inventory) : "";
  std::vector<std::string> evidence;
  for (const Toolkit& toolkit : inventory.toolkits) {
    evidence.push_back("installed: " + describe(toolkit));
  }
  if (evidence.empty()) {
    evidence.push_back(
        fmt::format("no nvcc in CUDACXX, CUDA_HOME, CUDA_PATH, PATH, {} or a conda prefix",
                    inventory.windows ? "the registry, Program Files" : "/usr/local, /opt, /usr"));
  }
  return make_finding("toolkit-not-installed", values, evidence);
}

}  // namespace

ToolchainChoice choose_toolchain(const Inventory& inventory, const ToolchainRequest& request) {
  std::vector<Candidate> candidates;
  for (const Toolkit& toolkit : inventory.toolkits) {
    if (is_ordered(toolkit, inventory, request)) {
      candidates.push_back(try_toolkit(toolkit, inventory, request));
    }
  }
  if (candidates.empty()) {
    return {.findings = {no_toolkit_finding(inventory, request)}};
  }
  const Candidate& best = *std::ranges::max_element(candidates, {}, &Candidate::merit);
  ToolchainChoice choice{.findings = best.findings};
  for (const Candidate& candidate : candidates) {
    if (has_error(candidate.findings)) {
      choice.rejections.push_back({describe(*candidate.toolkit), candidate.findings.front()});
    }
  }
  append(choice.rejections, best.compiler.rejections);
  if (has_error(best.findings)) {
    if (!request.cuda && has(best.toolkit->origins, ToolkitOrigin::cudacxx)) {
      choice.findings.front().evidence.push_back(
          fmt::format("CUDACXX names {}, so no other toolkit was considered", best.toolkit->nvcc));
    }
    return choice;
  }
  Toolchain toolchain{
      .toolkit = *best.toolkit, .compiler = *best.compiler.compiler, .retargets = request.retarget};
  for (const NamedGpu& target : targets_of(toolchain.toolkit, inventory, request)) {
    add_once(toolchain.archs, target.arch);
  }
  if (toolchain.archs.empty()) {
    toolchain.archs = default_archs(toolchain.toolkit);
  }
  std::ranges::sort(toolchain.archs);
  if (best.suits_torch()) {
    toolchain.wheel_libraries = inventory.python->library_directories;
  }
  choice.toolchain = std::move(toolchain);
  return choice;
}

const Toolkit* preferred_toolkit(const Inventory& inventory, const ToolchainChoice& choice) {
  return find_first(inventory.toolkits, [&](const Toolkit& toolkit) {
    if (choice.toolchain) {
      return toolkit.nvcc == choice.toolchain->toolkit.nvcc;
    }
    return toolkit.problem.empty() && std::ranges::any_of(choice.rejections, [&](const auto& one) {
             return one.candidate == describe(toolkit) &&
                    one.reason.summary == choice.findings.front().summary;
           });
  });
}

std::vector<Arch> default_archs(const Toolkit& toolkit) {
  const auto& archs = toolkit.archs;
  const auto found = std::ranges::lower_bound(archs, Arch{.number = 75});
  return {found != archs.end() ? *found : archs.back()};
}

Finding broken_toolkit(const Toolkit& toolkit) {
  return make_finding("toolkit-broken", {{"nvcc", toolkit.nvcc}, {"problem", toolkit.problem}});
}

}  // namespace cuready
