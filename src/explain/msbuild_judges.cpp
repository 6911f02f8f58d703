#include <array>

#include "compat/choice.hpp"
#include "explain/judges.hpp"
#include "util/lists.hpp"

namespace cuready::explain {
namespace {

/// MSB4019 reads the same whether the release is not installed or only its integration is missing.
void judge_msbuild_import(Diagnosis& diagnosis, const Clues& clues) {
  const auto wanted = Version::parse(diagnosis.value("wanted"));
  if (!wanted || clues.machine == nullptr || !clues.machine->inventory.windows) {
    return;
  }
  const Inventory& inventory = clues.machine->inventory;
  if (const Toolkit* toolkit = find_first(inventory.toolkits, [&](const Toolkit& candidate) {
        return candidate.version.is_within(*wanted);
      })) {
    diagnosis.settle("vs-integration-missing", describe(*toolkit) + " is installed");
    return;
  }
  if (const Toolkit* other = preferred_toolkit(inventory, choose_toolchain(inventory, {}))) {
    diagnosis.values["installed"] = other->version.release().text();
    diagnosis.settle("vcxproj-pins-other-cuda", "CUDA " + wanted->text() + " is not installed");
  }
}

}  // namespace

std::span<const Judge> msbuild_judges() {
  static constexpr auto judges =
      std::to_array<Judge>({{"msbuild-import", judge_msbuild_import, true}});
  return judges;
}

}  // namespace cuready::explain
