#include "compat/jetson.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "compat/table.hpp"

namespace cuready {
namespace {

const std::vector<JetPack>& jetpacks() {
  static const std::vector<JetPack> rows =
      read_rows(embedded_toml("data/jetson.toml"), "jetpack", [](TomlView row) {
        return JetPack{.l4t = required_version(row["l4t"]),
                       .version = required_version(row["jetpack"]),
                       .cuda = required_version(row["cuda"]),
                       .driver = optional_version(row["driver"])};
      });
  return rows;
}

}  // namespace

std::span<const JetsonSoc> jetson_socs() {
  static const std::vector<JetsonSoc> socs =
      read_rows(embedded_toml("data/jetson.toml"), "soc", [](TomlView row) {
        return JetsonSoc{.name = toml_string(row["name"]),
                         .chip_id = row["chip_id"].value_or(0),
                         .arch = {.number = row["sm"].value_or(0)},
                         .last_cuda = optional_version(row["last_cuda"]),
                         .first_cuda_13 = optional_version(row["first_cuda_13"])};
      });
  return socs;
}

const JetPack* jetpack_of(const Version& l4t) {
  const JetPack* found = nullptr;
  for (const JetPack& jetpack : jetpacks()) {
    if (jetpack.l4t <= l4t && jetpack.l4t.part(0) == l4t.part(0)) {
      found = &jetpack;
    }
  }
  return found;
}

std::optional<Version> cuda_of_jetson_driver(const Version& driver) {
  std::optional<Version> cuda;
  for (const JetPack& jetpack : jetpacks()) {
    if (jetpack.driver && jetpack.driver->part(0) == driver.part(0) &&
        !jetpack.driver->exceeds(driver)) {
      cuda = jetpack.cuda;
    }
  }
  return cuda;
}

const JetPack* jetpack_of(const System& system) {
  return system.jetson && system.jetson->l4t ? jetpack_of(*system.jetson->l4t) : nullptr;
}

int compile_jobs(const Inventory& inventory, int wanted) {
  constexpr std::uint64_t bytes_a_job = std::uint64_t{1} << 30U;
  const auto& devices = inventory.driver.devices;
  if (!inventory.system.jetson || devices.empty()) {
    return wanted;
  }
  // The GPU's memory is the board's, less what the firmware keeps.
  return std::max(1, std::min(wanted, static_cast<int>(devices[0].memory_bytes / bytes_a_job)));
}

}  // namespace cuready
