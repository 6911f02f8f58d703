#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/arch.hpp"
#include "model/version.hpp"

namespace cuready {

/// An NVIDIA GPU as the PCI bus shows it, with or without a driver.
struct PciGpu {
  std::string address;
  int device_id = 0;
  /// "nvidia", "nouveau", "vfio-pci", or "" if nothing holds it.
  std::string kernel_driver;
};

/// A GPU as the CUDA driver shows it.
struct Device {
  int index = 0;
  std::string name;
  Arch arch;
  std::uint64_t memory_bytes = 0;
  /// By the names in payload/driver_query.c: "multiprocessor_count".
  std::map<std::string, std::int64_t, std::less<>> attributes;
};

/// A file such as /dev/nvidia0.
struct DeviceNode {
  std::string path;
  /// Whether this user may read and write it.
  bool accessible = false;
};

enum class DriverState : std::uint8_t {
  absent,   ///< libcuda could not be loaded.
  working,  ///< It started and listed its devices.
  failed,   ///< It loaded and returned `error_code`.
  hung,     ///< It gave no answer in time.
  crashed,  ///< It took the asking process down.
};

std::string_view name_of(DriverState state);

/// The values of CUresult and cudaError_t that have causes of their own.
namespace cuda_error {
inline constexpr int out_of_memory = 2;
inline constexpr int stub_library = 34;
inline constexpr int insufficient_driver = 35;
inline constexpr int devices_unavailable = 46;
inline constexpr int no_device = 100;
inline constexpr int no_kernel_image = 209;
inline constexpr int unsupported_ptx = 222;
inline constexpr int system_not_ready = 802;
inline constexpr int driver_mismatch = 803;
inline constexpr int forward_compatibility = 804;
inline constexpr int unknown = 999;
}  // namespace cuda_error

struct Driver {
  DriverState state = DriverState::absent;
  /// The CUresult, when `state` is `failed`.
  int error_code = 0;
  /// The driver's or the loader's own words for what went wrong.
  std::string detail;
  /// The libcuda that was loaded, with links resolved.
  std::string library;
  /// The newest CUDA that it supports: the figure in nvidia-smi's corner.
  std::optional<Version> cuda;
  /// The release of the user-space library: 580.65.06.
  std::optional<Version> version;
  /// The release of the loaded kernel module.
  std::optional<Version> module_version;
  /// Whether the kernel module is the open one or the proprietary one, if that is known.
  std::optional<bool> module_is_open;
  /// Whether a GPU is in MIG mode. It is asked only of a driver that shows no GPU.
  bool mig_enabled = false;
  /// Those loaded of nvidia, nvidia_uvm, nouveau and their like.
  std::vector<std::string> modules;
  /// Whether it keeps the GPU's performance counters from this user.
  bool counters_restricted = false;
  std::vector<DeviceNode> nodes;
  std::vector<Device> devices;
};

}  // namespace cuready
