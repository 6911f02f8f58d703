#include "compat/install_advice.hpp"

#include "compat/architectures.hpp"
#include "compat/machine_gpus.hpp"
#include "util/text.hpp"
#include "util/toml.hpp"

namespace cuready {
namespace {

void add_distribution_commands(const System& system, CauseValues& values) {
  static const toml::table table = embedded_toml("data/distributions.toml");
  const std::string branch = values["last_driver"];
  for (const std::string& family : system.families) {
    const TomlView row = table[family];
    if (!row) {
      continue;
    }
    values["install_compiler"] = toml_string(row["compiler"]);
    values["rebuild_initramfs"] = toml_string(row["initramfs"]);
    if (system.platform == Platform::linux_pc && !system.in_container) {
      values["install_driver"] = replace_all(
          toml_string(row[branch.empty() ? "driver" : "driver_branch"]), "{branch}", branch);
    }
    return;
  }
}

}  // namespace

CauseValues install_advice(const Inventory& inventory) {
  CauseValues values;
  const auto gpus = machine_gpus(inventory);
  if (const Architecture* oldest = gpus.empty() ? nullptr : find_architecture(gpus.front().arch)) {
    values["last_driver"] = text_of(oldest->last_driver);
  }
  add_distribution_commands(inventory.system, values);
  if (inventory.system.platform != Platform::linux_pc) {
    values[std::string(name_of(inventory.system.platform))] = "yes";
  }
  return values;
}

}  // namespace cuready
