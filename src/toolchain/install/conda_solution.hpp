#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cuready {

/// What `create --dry-run --json` says, from micromamba, mamba or conda.
struct CondaSolution {
  struct Package {
    std::string name;
    std::string version;
  };

  std::vector<Package> packages;
  /// Leaves out what is in the package cache.
  std::uint64_t download_bytes = 0;
  /// Whether the packages do not exist or do not go together, as opposed to any other failure.
  bool is_unsatisfiable = false;
  /// Its errors and warnings, or the whole output if that is not JSON.
  std::string messages;
};

CondaSolution parse_conda_solution(std::string_view output);

}  // namespace cuready
