#include "compat/architectures.hpp"

#include <algorithm>

#include "compat/table.hpp"
#include "util/lists.hpp"

namespace cuready {

std::span<const Architecture> architectures() {
  static const std::vector<Architecture> rows =
      read_rows(embedded_toml("data/architectures.toml"), "architecture", [](TomlView row) {
        return Architecture{.arch = {.number = row["sm"].value_or(0)},
                            .family = toml_string(row["family"]),
                            .first_cuda = required_version(row["first"]),
                            .last_cuda = optional_version(row["last"]),
                            .dropped_in = optional_version(row["dropped"]),
                            .last_driver = optional_version(row["last_driver"]),
                            .cores_per_multiprocessor = row["cores"].value<int>(),
                            .is_tegra = row["tegra"].value_or(false)};
      });
  return rows;
}

const Architecture* find_architecture(Arch arch) {
  const auto rows = architectures();
  return find_first(rows, [&](const Architecture& row) { return row.arch == arch.plain(); });
}

std::optional<Version> first_cuda_for(Arch arch) {
  const Architecture* row = find_architecture(arch);
  if (row == nullptr) {
    return std::nullopt;
  }
  switch (arch.suffix) {
    case Arch::Suffix::none:
      return row->first_cuda;
    case Arch::Suffix::specific:
      return arch.number >= 90 ? std::optional(std::max(row->first_cuda, {12, 0})) : std::nullopt;
    case Arch::Suffix::family:
      break;
  }
  return arch.number >= 100 ? std::optional(std::max(row->first_cuda, {12, 9})) : std::nullopt;
}

std::vector<Arch> archs_of_release(const Version& cuda) {
  std::vector<Arch> archs;
  for (const Architecture& row : architectures()) {
    if (cuda >= row.first_cuda && (!row.dropped_in || cuda < *row.dropped_in)) {
      archs.push_back(row.arch);
    }
  }
  return archs;
}

bool machine_code_runs_on(Arch target, Arch gpu) {
  const auto is_tegra = [](Arch arch) {
    const Architecture* row = find_architecture(arch);
    return row != nullptr && row->is_tegra;
  };
  // The programming guide promises binary compatibility for desktop GPUs only.
  const bool exact_only =
      target.suffix == Arch::Suffix::specific || is_tegra(target) || is_tegra(gpu);
  return exact_only ? target.number == gpu.number
                    : target.major_part() == gpu.major_part() && target.number <= gpu.number;
}

bool ptx_runs_on(Arch target, Arch gpu) {
  return target.suffix == Arch::Suffix::none ? target.number <= gpu.number
                                             : machine_code_runs_on(target, gpu);
}

}  // namespace cuready
