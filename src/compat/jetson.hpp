#pragma once

#include <optional>
#include <span>
#include <string>

#include "model/arch.hpp"
#include "model/inventory.hpp"
#include "model/version.hpp"

// The rows of data/jetson.toml, and what else sets a Jetson apart.
namespace cuready {

struct JetsonSoc {
  std::string name;
  /// What /sys/devices/soc0/soc_id holds.
  int chip_id = 0;
  Arch arch;
  /// Nothing while the board still gets new releases.
  std::optional<Version> last_cuda;
  /// It is set for a board that the first releases of CUDA 13 leave out.
  std::optional<Version> first_cuda_13;
};

struct JetPack {
  Version l4t;
  Version version;
  Version cuda;
  /// It is set for the first JetPack with each driver number.
  std::optional<Version> driver;
};

std::span<const JetsonSoc> jetson_socs();
/// Null for an L4T release that the tables do not reach.
const JetPack* jetpack_of(const Version& l4t);
/// Returns the CUDA that comes with a Jetson's driver, by the number that nvidia-smi shows.
std::optional<Version> cuda_of_jetson_driver(const Version& driver);
/// Null also for a machine that is no Jetson, or whose L4T is not known.
const JetPack* jetpack_of(const System& system);

/// How many runs of nvcc to start side by side, of the `wanted`. On a Jetson that is as many as its
/// memory holds, since more would swap to an SD card or be killed.
int compile_jobs(const Inventory& inventory, int wanted);

}  // namespace cuready
