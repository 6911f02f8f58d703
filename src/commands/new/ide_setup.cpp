#include "commands/new/ide_setup.hpp"

#include <algorithm>

#include "compat/architectures.hpp"
#include "compat/causes.hpp"
#include "compat/choice.hpp"
#include "compat/compiler_choice.hpp"
#include "compat/gpu_rules.hpp"
#include "compat/machine_gpus.hpp"
#include "compat/releases.hpp"
#include "compat/visual_studio.hpp"
#include "toolchain/environment.hpp"
#include "toolchain/prepare.hpp"
#include "util/lists.hpp"

namespace cuready {
namespace {

/// The newest in the tables that the request allows, for a machine without it.
Result<scaffold::IdeToolkit> toolkit_from_tables(const ToolchainRequest& request) {
  scaffold::IdeToolkit toolkit{.root = "/usr/local/cuda", .archs = request.archs};
  for (const CudaRelease& release : cuda_releases()) {
    if (!request.cuda || release.version.is_within(request.cuda->first(2))) {
      toolkit.version = release.version;
    }
  }
  if (toolkit.version.size() == 0) {
    return failure(ErrorKind::usage, "cuready knows no CUDA " + text_of(request.cuda));
  }
  for (const Arch& arch : toolkit.archs) {
    const auto faults =
        check_target(toolkit_of_release(toolkit.version), {.name = arch.sm(), .arch = arch});
    if (!faults.empty()) {
      return failure(ErrorKind::usage, faults.front().summary + "; `cuready compat --arch " +
                                           arch.sm() + "` says which CUDA fits");
    }
  }
  if (toolkit.archs.empty()) {
    toolkit.archs = {archs_of_release(toolkit.version).front()};
  }
  return toolkit;
}

/// Those asked for, else those of the GPUs that the toolkit knows.
std::vector<Arch> archs_without_toolchain(const Toolkit& toolkit, const Preparation& preparation) {
  std::vector<Arch> archs = preparation.request.archs;
  if (archs.empty()) {
    for (const NamedGpu& gpu : machine_gpus(preparation.inventory)) {
      if (has(toolkit.archs, gpu.arch)) {
        archs.push_back(gpu.arch);
      }
    }
  }
  return archs.empty() ? default_archs(toolkit) : archs;
}

/// An IDE builds only with its own toolsets, so those of the Build Tools count only without one.
void keep_toolsets_of_ides(Preparation& preparation) {
  Inventory& inventory = preparation.inventory;
  if (!inventory.windows ||
      std::ranges::none_of(inventory.windows->visual_studios, &VisualStudio::has_ide)) {
    return;
  }
  std::erase_if(inventory.windows->visual_studios, std::not_fn(&VisualStudio::has_ide));
  std::erase_if(inventory.compilers, [&](const Compiler& compiler) {
    return compiler.msvc && installation_of(inventory, compiler) == nullptr;
  });
  preparation.choice = choose_toolchain(inventory, preparation.request);
}

std::optional<scaffold::IdeToolset> installed_toolset(const Inventory& inventory,
                                                      const Compiler& compiler,
                                                      const VisualStudio& studio) {
  if (!compiler.msvc) {
    // v140 lies outside every installation, and serves them all.
    const MsvcToolset v140{.version = {14, 0}, .visual_studio = studio.version};
    return compiler.id.version.is_within({19, 0}) ? std::optional(scaffold::IdeToolset{v140})
                                                  : std::nullopt;
  }
  const MsvcToolset& msvc = *compiler.msvc;
  const auto is_sibling = [&](const Compiler* other) {
    return other->msvc->version != msvc.version &&
           other->msvc->platform_toolset() == msvc.platform_toolset();
  };
  return scaffold::IdeToolset{
      .msvc = msvc,
      .has_siblings = std::ranges::any_of(toolsets_in(inventory, studio), is_sibling)};
}

/// With no toolchain: one that the toolkit accepts, or else the one that the user is told to add,
/// if its platform toolset alone would not select it.
std::optional<scaffold::IdeToolset> advised_toolset(const Preparation& preparation,
                                                    const VisualStudio& studio) {
  const Toolkit* toolkit = preferred_toolkit(preparation.inventory, preparation.choice);
  if (toolkit == nullptr) {
    return std::nullopt;
  }
  if (const Compiler* fitting = choose_compiler(*toolkit, preparation.inventory, {}).compiler) {
    return installed_toolset(preparation.inventory, *fitting, studio);
  }
  const auto version =
      Version::parse(msvc_advice(*toolkit, preparation.inventory)["toolset_folder"]);
  if (!version) {
    return std::nullopt;
  }
  return scaffold::IdeToolset{.msvc = {.version = *version, .visual_studio = studio.version},
                              .has_siblings = true};
}

void add_visual_studio(const Preparation& preparation, IdeSetup& setup) {
  const Inventory& inventory = preparation.inventory;
  if (!inventory.windows || inventory.windows->visual_studios.empty()) {
    return;
  }
  const auto& toolchain = preparation.choice.toolchain;
  const Compiler* compiler = toolchain ? &toolchain->compiler : default_compiler(inventory);
  const VisualStudio* holder =
      compiler != nullptr ? installation_of(inventory, *compiler) : nullptr;
  const VisualStudio& studio =
      holder != nullptr ? *holder : inventory.windows->visual_studios.front();
  setup.studio = studio;
  setup.toolkit.visual_studio = studio.version;
  setup.toolkit.toolset = toolchain ? installed_toolset(inventory, toolchain->compiler, studio)
                                    : advised_toolset(preparation, studio);
}

Result<scaffold::IdeToolkit> toolkit_for_ides(Host& host, const Preparation& preparation,
                                              const IdeNeeds& needs) {
  const Toolkit* installed = preferred_toolkit(preparation.inventory, preparation.choice);
  if (installed == nullptr) {
    if (!preparation.request.cuda && needs.for_visual_studio) {
      return failure(ErrorKind::usage,
                     "a Visual Studio project names its CUDA version, and no toolkit is installed "
                     "here; give it with --cuda");
    }
    return toolkit_from_tables(preparation.request);
  }
  const auto& toolchain = preparation.choice.toolchain;
  scaffold::IdeToolkit toolkit{
      .root = installed->root,
      .version = installed->version,
      .archs = toolchain ? toolchain->archs : archs_without_toolchain(*installed, preparation),
      .is_on_windows = host.facts().is_windows};
  // A conda toolkit has no include/cuda_runtime.h under its root, but cuready's view of it has.
  if (toolchain && needs.may_write && !toolkit.is_on_windows &&
      !host.ask(StatFile{.path = toolkit.root + "/include/cuda_runtime.h"})) {
    auto environment = toolchain_environment(host, *toolchain).value_or(EnvironmentChanges());
    toolkit.root = environment["CUDA_HOME"].value_or(toolkit.root);
  }
  return toolkit;
}

}  // namespace

Result<IdeSetup> ide_setup(Host& host, const std::string& root, const IdeNeeds& needs) {
  auto preparation = prepare(host, root, needs.toolchain);
  if (!preparation) {
    return failure(preparation.error());
  }
  if (needs.for_visual_studio) {
    keep_toolsets_of_ides(*preparation);
  }
  return toolkit_for_ides(host, *preparation, needs).map([&](const scaffold::IdeToolkit& toolkit) {
    IdeSetup setup{.toolkit = toolkit};
    add_visual_studio(*preparation, setup);
    // Elsewhere, a Visual Studio project is for another machine.
    if (host.facts().is_windows && !preparation->choice.toolchain) {
      setup.findings = {with_severity(preparation->choice.findings.front(), Severity::warning)};
    }
    return setup;
  });
}

}  // namespace cuready
