#include "compat/jetson.hpp"

#include <vector>

#include "compat/table.hpp"

namespace cuready {

std::span<const JetsonSoc> jetson_socs() {
  static const std::vector<JetsonSoc> socs =
      read_rows(embedded_toml("data/jetson.toml"), "soc", [](TomlView row) {
        return JetsonSoc{.name = toml_string(row["name"]),
                         .arch = {.number = row["sm"].value_or(0)},
                         .last_cuda = optional_version(row["last_cuda"])};
      });
  return socs;
}

const JetPack* jetpack_of(const Version& l4t) {
  static const std::vector<JetPack> jetpacks =
      read_rows(embedded_toml("data/jetson.toml"), "jetpack", [](TomlView row) {
        return JetPack{.l4t = required_version(row["l4t"]),
                       .version = required_version(row["jetpack"]),
                       .cuda = required_version(row["cuda"])};
      });
  const JetPack* found = nullptr;
  for (const JetPack& jetpack : jetpacks) {
    if (jetpack.l4t <= l4t && jetpack.l4t.part(0) == l4t.part(0)) {
      found = &jetpack;
    }
  }
  return found;
}

}  // namespace cuready
