#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/arch.hpp"
#include "model/version.hpp"

namespace cuready {

/// A row of data/architectures.toml.
struct Architecture {
  Arch arch;
  /// "Turing".
  std::string family;
  /// The first CUDA that compiles for it.
  Version first_cuda;
  /// The last that does, and the one that dropped it. Both are empty while it is current.
  std::optional<Version> last_cuda;
  std::optional<Version> dropped_in;
  /// The last driver branch that supports it: 580.
  std::optional<Version> last_driver;
  std::optional<int> cores_per_multiprocessor;
  bool is_tegra = false;
};

/// Oldest first.
std::span<const Architecture> architectures();
/// Ignores a suffix. Null if NVIDIA has made no such GPU as far as the tables know.
const Architecture* find_architecture(Arch arch);
/// The first CUDA that takes this target, suffix included. Nothing if none does.
std::optional<Version> first_cuda_for(Arch arch);
/// What a release compiles for according to the tables, sorted and without suffixes.
std::vector<Arch> archs_of_release(const Version& cuda);

/// Whether machine code built for `target` runs on `gpu`.
bool machine_code_runs_on(Arch target, Arch gpu);
/// Whether a driver that is new enough can compile PTX written for `target` for `gpu`.
bool ptx_runs_on(Arch target, Arch gpu);

}  // namespace cuready
