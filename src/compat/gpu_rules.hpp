#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compat/causes.hpp"
#include "compat/gpu_names.hpp"
#include "model/finding.hpp"
#include "model/inventory.hpp"

// Toolkit, GPU and driver against each other. No finding means that they fit.
namespace cuready {

/// What is known of a driver. Its own word on CUDA outranks its release number.
struct DriverFacts {
  std::optional<Version> version;
  std::optional<Version> cuda;
  Platform platform = Platform::linux_pc;
};

/// Nothing is known on a machine without a GPU: its driver says nothing of where programs run.
DriverFacts driver_facts(const Inventory& inventory);

/// Whether the toolkit compiles machine code for the GPU. The GPU's name may be its `sm_` name.
std::vector<Finding> check_target(const Toolkit& toolkit, const NamedGpu& gpu);

/// Whether a Jetson board can have this CUDA at all. Other GPUs always can.
std::vector<Finding> check_board(const Version& cuda, const NamedGpu& gpu, Platform platform);

/// Whether the driver runs programs of this CUDA: an error if not, and a warning if it runs their
/// machine code but not their PTX.
std::vector<Finding> check_driver(const Version& cuda, const DriverFacts& driver);

/// This one does not offer the driver's own, older CUDA if one of the GPUs is too new for that.
std::vector<Finding> check_driver(const Version& cuda, const DriverFacts& driver,
                                  std::span<const NamedGpu> gpus);

/// Whether the driver supports the GPU. `values` adds to what the findings can say.
std::vector<Finding> check_driver_for_gpu(const NamedGpu& gpu, const DriverFacts& driver,
                                          CauseValues values = {});

/// The note that makes a verdict "unknown". `subject` is what the tables do not cover.
Finding beyond_tables(const std::string& subject);

}  // namespace cuready
