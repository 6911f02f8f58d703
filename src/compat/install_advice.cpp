#include "compat/install_advice.hpp"

#include "compat/architectures.hpp"
#include "compat/jetson.hpp"
#include "compat/kernel_modules.hpp"
#include "compat/machine_gpus.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"
#include "util/toml.hpp"

namespace cuready {
namespace {

/// Returns the system's row of data/distributions.toml, or an empty view.
TomlView distribution_of(const System& system) {
  static const toml::table table = embedded_toml("data/distributions.toml");
  const std::string major = system.release.substr(0, system.release.find('.'));
  for (const std::string& family : system.families) {
    for (const TomlView row : toml_tables(table["distribution"])) {
      if (has(toml_strings(row["ids"]), family) &&
          (!row["releases"] || has(toml_strings(row["releases"]), major))) {
        return row;
      }
    }
  }
  return {};
}

void add_driver_commands(TomlView row, bool needs_open, CauseValues& values) {
  const std::string branch = values["last_driver"];
  const auto open_or_usual = [&](const char* open, const char* usual) {
    return toml_string(row[needs_open && row[open] ? open : usual]);
  };
  values["install_driver"] =
      branch.empty() ? open_or_usual("driver_open", "driver")
                     : replace_all(toml_string(row["driver_branch"]), "{branch}", branch);
  values["driver_repository"] = open_or_usual("open_repository", "repository");
  values["module_signer"] = toml_string(row["module_signer"]);
  values["module_key"] = toml_string(row["module_key"]);
}

void add_distribution_commands(const System& system, bool needs_open, CauseValues& values) {
  const TomlView row = distribution_of(system);
  values["install_compiler"] = toml_string(row["compiler"]);
  values["rebuild_initramfs"] = toml_string(row["initramfs"]);
  if (system.platform == Platform::linux_pc && !system.in_container) {
    add_driver_commands(row, needs_open, values);
  }
}

}  // namespace

CauseValues install_advice(const Inventory& inventory) {
  CauseValues values;
  const auto gpus = machine_gpus(inventory);
  if (const Architecture* oldest = gpus.empty() ? nullptr : find_architecture(gpus.front().arch)) {
    values["last_driver"] = text_of(oldest->last_driver);
  }
  add_distribution_commands(inventory.system, !gpus.empty() && needs_open_module(gpus.back().arch),
                            values);
  if (inventory.system.in_container) {
    values["container"] = "yes";
  }
  if (inventory.system.platform != Platform::linux_pc) {
    values[std::string(name_of(inventory.system.platform))] = "yes";
  }
  if (inventory.system.platform == Platform::windows) {
    values["into_powershell"] = "--shell powershell | Out-String | Invoke-Expression";
  }
  if (const JetPack* jetpack = jetpack_of(inventory.system)) {
    values["jetpack"] = jetpack->version.text();
    values["jetpack_cuda"] = jetpack->cuda.text();
    values["jetson_upgrades"] = jetpack->version.part(0) >= 5 ? "yes" : "";
  }
  return values;
}

std::vector<Finding> with_board_advice(std::vector<Finding> findings, const Inventory& inventory) {
  if (inventory.system.platform != Platform::jetson) {
    return findings;
  }
  const CauseValues values = install_advice(inventory);
  for (Finding& finding : findings) {
    if (!load_cause(finding.id).jetson_fixes.empty()) {
      finding.fixes = make_finding(finding.id, values).fixes;
    }
  }
  return findings;
}

}  // namespace cuready
