#include "toolchain/install/candidates.hpp"

#include <algorithm>
#include <functional>
#include <tuple>

#include "compat/architectures.hpp"
#include "compat/choice.hpp"
#include "compat/releases.hpp"

namespace cuready {
namespace {

/// Of GCC and of Clang alike.
constexpr int oldest_installable_compiler = 7;

Toolkit toolkit_to_install(const Version& release, const CompilerLimits& limits) {
  return {.version = release,
          .origins = {ToolkitOrigin::cuready},
          .archs = archs_of_release(std::min(release, cuda_releases().back().version)),
          .limits = limits};
}

std::vector<Toolkit> toolkits_to_consider(const Inventory& inventory,
                                          const std::optional<Version>& wanted) {
  std::vector<Toolkit> toolkits = inventory.toolkits;
  for (const CudaRelease& release : cuda_releases()) {
    toolkits.push_back(toolkit_to_install(release.version, release.limits));
  }
  if (wanted && wanted->release() > cuda_releases().back().version) {
    toolkits.push_back(toolkit_to_install(wanted->release(), {}));
  }
  std::erase_if(toolkits, [&](const Toolkit& toolkit) {
    return wanted && !toolkit.version.is_within(*wanted);
  });
  return toolkits;
}

/// Newest first.
std::vector<Compiler> compilers_to_install(const Toolkit& toolkit,
                                           const std::optional<CompilerId>& wanted) {
  const CompilerFamily family = wanted ? wanted->family : CompilerFamily::gcc;
  if (family == CompilerFamily::msvc) {
    return {};
  }
  if (wanted && wanted->version.size() > 0) {
    return {{.id = *wanted}};
  }
  std::vector<Compiler> compilers;
  const CompilerLimits& limits = toolkit.limits;
  const auto& limit = family == CompilerFamily::gcc ? limits.gcc_max : limits.clang_max;
  const int newest = limit ? limit->part(0) : 0;
  for (int major = newest; major >= oldest_installable_compiler; --major) {
    compilers.push_back({.id = {.family = family, .version = {major}}});
  }
  return compilers;
}

ToolchainChoice choice_with(const Toolkit& toolkit, Inventory inventory,
                            const ToolchainRequest& request) {
  inventory.toolkits = {toolkit};
  ToolchainChoice choice = choose_toolchain(inventory, request);
  if (choice.toolchain || inventory.system.platform == Platform::windows) {
    return choice;
  }
  inventory.compilers = compilers_to_install(toolkit, request.compiler);
  return inventory.compilers.empty() ? choice : choose_toolchain(inventory, request);
}

/// Greater is better.
auto install_merit(const InstallCandidate& candidate, const Inventory& inventory) {
  const Toolkit& toolkit = candidate.toolchain.toolkit;
  const Version release = toolkit.version.release();
  const bool is_there = !candidate.lacks_toolkit();
  const auto& python = inventory.python;
  const Version torch =
      python && python->torch ? python->torch->cuda.value_or(Version()) : Version();
  const auto& driver = inventory.driver.cuda;
  return std::tuple(is_there, is_there && !candidate.lacks_compiler(),
                    release.part(0) == torch.part(0), !driver || release <= *driver,
                    release == torch.release(), toolkit.limits.gcc_max.has_value(), release);
}

}  // namespace

InstallCandidates install_candidates(const Inventory& inventory, const ToolchainRequest& request) {
  InstallCandidates candidates;
  for (const Toolkit& toolkit : toolkits_to_consider(inventory, request.cuda)) {
    ToolchainChoice choice = choice_with(toolkit, inventory, request);
    if (choice.toolchain) {
      candidates.fitting.push_back({std::move(*choice.toolchain), std::move(choice.findings)});
    } else {
      candidates.objections = std::move(choice.findings);
    }
  }
  std::ranges::stable_sort(candidates.fitting, std::greater{}, [&](const InstallCandidate& one) {
    return install_merit(one, inventory);
  });
  return candidates;
}

}  // namespace cuready
