#include <array>

#include "compat/choice.hpp"
#include "compat/visual_studio.hpp"
#include "logs/judges.hpp"
#include "util/lists.hpp"

namespace cuready::explain {
namespace {

/// MSB4019 reads the same whether the release is not installed or only its integration is missing.
void judge_msbuild_import(Suspect& suspect, const Clues& clues) {
  const auto wanted = Version::parse(suspect.value("wanted"));
  if (!wanted || clues.machine == nullptr || !clues.machine->inventory.windows) {
    return;
  }
  const Inventory& inventory = clues.machine->inventory;
  if (const Toolkit* toolkit = find_first(inventory.toolkits, [&](const Toolkit& candidate) {
        return candidate.version.is_within(*wanted);
      })) {
    suspect.settle("vs-integration-missing", describe(*toolkit) + " is installed");
    return;
  }
  if (const Toolkit* other = preferred_toolkit(inventory, choose_toolchain(inventory, {}))) {
    suspect.values["installed"] = other->version.release().text();
    suspect.settle("vcxproj-pins-other-cuda", "CUDA " + wanted->text() + " is not installed");
  }
}

/// Adds the command that installs the toolset on this machine.
void judge_msbuild_toolset(Suspect& suspect, const Clues& clues) {
  if (clues.machine == nullptr) {
    return;
  }
  const auto is_wanted = [wanted = suspect.value("toolset")](const CompilerId& compiler) {
    return MsvcToolset{.version = {14, compiler.version.part(1)}}.platform_toolset() == wanted;
  };
  suspect.values.merge(toolset_advice(clues.machine->inventory, is_wanted));
}

}  // namespace

std::span<const Judge> msbuild_judges() {
  static constexpr auto judges =
      std::to_array<Judge>({{"msbuild-import", judge_msbuild_import, true},
                            {"msbuild-toolset", judge_msbuild_toolset, true}});
  return judges;
}

}  // namespace cuready::explain
