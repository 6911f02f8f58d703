#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compat/architectures.hpp"
#include "compat/install_advice.hpp"
#include "compat/kernel_modules.hpp"
#include "compat/machine_gpus.hpp"
#include "compat/releases.hpp"
#include "logs/judges.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::explain {
namespace {

/// The causes that the driver's own status codes name.
constexpr auto causes_by_status = std::to_array<std::pair<int, std::string_view>>({
    {34, "stub-libcuda-loaded"},
    {802, "fabric-manager-missing"},
    {803, "driver-library-mismatch"},
});

void describe_driver(Suspect& suspect, const Inventory& inventory) {
  suspect.values.merge(install_advice(inventory));
  suspect.values["driver"] = text_of(inventory.driver.version);
  suspect.values["driver_cuda"] = text_of(inventory.driver.cuda);
}

/// With a driver that works here, only some messages can still be explained by this machine.
void decide_with_working_driver(Suspect& suspect, const Inventory& inventory) {
  const std::string reason =
      fmt::format("this machine's driver works, for CUDA up to {}", text_of(inventory.driver.cuda));
  if (suspect.rule->cause == "driver-too-old") {
    suspect.settle("driver-too-old", reason);
  } else if (inventory.system.platform == Platform::wsl && !suspect.value("name").empty()) {
    suspect.settle("wsl-libcuda-path", "this machine is WSL, and its driver works");
  } else if (has(suspect.rule->alternatives, "libcuda-link-missing")) {
    suspect.settle("libcuda-link-missing", reason);
  } else if (suspect.cause == "docker-without-gpus-flag" ||
             suspect.rule->cause == "driver-refuses-gpu") {
    suspect.settle(suspect.cause, reason);
  } else if (has(suspect.rule->alternatives, "gpu-hidden-from-program")) {
    suspect.cause = "gpu-hidden-from-program";
    suspect.evidence.push_back(reason);
  } else {
    suspect.cause = "docker-without-gpus-flag";
    suspect.evidence.push_back(reason + ", so the program ran without access to it");
  }
}

void decide_without_driver(Suspect& suspect, const Inventory& inventory) {
  const Driver& driver = inventory.driver;
  const bool has_gpu = has_nvidia_gpu(inventory);
  const bool lacks_module = driver.state != DriverState::absent && !has(driver.modules, "nvidia");
  const auto* by_status =
      find_first(causes_by_status, [&](const auto& row) { return row.first == driver.error_code; });
  const auto held_by_nouveau = [](const PciGpu& gpu) { return gpu.kernel_driver == "nouveau"; };
  if (by_status != nullptr) {
    suspect.settle(std::string(by_status->second), "this machine's driver says: " + driver.detail);
  } else if (const auto module = wrong_kernel_module(inventory)) {
    suspect.values.insert(module->begin(), module->end());
    suspect.settle("wrong-kernel-module", "this machine's driver shows no GPU");
  } else if (driver.mig_enabled) {
    suspect.settle("mig-has-no-instance", "this machine's GPU is in MIG mode");
  } else if (inventory.system.in_container && has_gpu) {
    suspect.settle("docker-without-gpus-flag",
                   "this is a container on a machine with an NVIDIA GPU, and it has no driver");
  } else if (std::ranges::any_of(inventory.pci_gpus, held_by_nouveau) &&
             driver.state != DriverState::absent) {
    suspect.settle("nouveau-in-use", "nouveau holds this machine's GPU");
  } else if (has_gpu && inventory.system.secure_boot && lacks_module) {
    suspect.settle("secure-boot-unsigned-module",
                   "this machine has the driver and Secure Boot, and the module is not loaded");
  } else if (has_gpu && lacks_module && inventory.system.platform == Platform::linux_pc) {
    suspect.settle("kernel-module-not-loaded", "this machine has the driver's library");
  } else if (driver.state == DriverState::absent || !has_gpu) {
    const std::vector<NamedGpu> gpus = machine_gpus(inventory);
    suspect.values["gpu"] = gpus.empty() ? "" : gpus.front().name;
    suspect.settle("no-driver-present", has_gpu ? "this machine has an NVIDIA GPU and no driver"
                                                : "this machine has no NVIDIA GPU");
  }
}

void judge_driver(Suspect& suspect, const Clues& clues) {
  if (clues.machine == nullptr) {
    return;
  }
  const Inventory& inventory = clues.machine->inventory;
  describe_driver(suspect, inventory);
  if (inventory.driver.state == DriverState::working) {
    decide_with_working_driver(suspect, inventory);
  } else {
    decide_without_driver(suspect, inventory);
  }
}

/// The driver's API gives CUDA 11.4 as 11040.
void judge_driver_version(Suspect& suspect, const Clues& /*clues*/) {
  if (const auto number = parse_integer(suspect.value("found"))) {
    suspect.values["driver_cuda"] = Version{*number / 1000, *number % 1000 / 10}.text();
  }
}

void judge_forward_compatibility(Suspect& suspect, const Clues& clues) {
  if (clues.machine == nullptr) {
    return;
  }
  const Driver& driver = clues.machine->inventory.driver;
  describe_driver(suspect, clues.machine->inventory);
  suspect.values["module"] = text_of(driver.module_version);
  if (contains(driver.library, "/compat/") ||
      (clues.machine->inventory.system.in_container &&
       driver.error_code == cuda_error::forward_compatibility)) {
    suspect.values["library"] = driver.library;
    suspect.settle("forward-compat-unsupported-gpu", "this machine loads " + driver.library);
  } else if (driver.version && driver.module_version && driver.version != driver.module_version) {
    suspect.settle("driver-library-mismatch",
                   fmt::format("this machine's libcuda is {} and its kernel module {}",
                               driver.version->text(), driver.module_version->text()));
  }
}

/// The GPUs that the log shows, or if it shows none, the machine's.
std::vector<NamedGpu> suspected_gpus(const Clues& clues) {
  const std::vector<NamedGpu> gpus = clues.logged_gpus();
  return gpus.empty() && clues.machine != nullptr ? machine_gpus(clues.machine->inventory) : gpus;
}

void judge_kernel_image(Suspect& suspect, const Clues& clues) {
  const std::vector<NamedGpu> gpus = suspected_gpus(clues);
  if (const Architecture* row = gpus.size() == 1 ? find_architecture(gpus[0].arch) : nullptr) {
    suspect.values["arch"] = row->arch.sm();
    suspect.values["first_cuda"] = row->first_cuda.text();
    suspect.values["last_cuda"] = text_of(row->last_cuda);
  }
}

void describe_needed_driver(Suspect& suspect, const CudaRelease* release, const Clues& clues) {
  if (release != nullptr) {
    suspect.values["cuda"] = release->version.text();
    suspect.values["needed_driver"] = text_of(release->driver(clues.platform()));
  }
  if (clues.machine != nullptr) {
    describe_driver(suspect, clues.machine->inventory);
  }
}

const CudaRelease* release_writing(const std::string& ptx) {
  const auto version = Version::parse(ptx);
  const CudaRelease* release = version ? release_for_ptx(*version) : nullptr;
  return release != nullptr && release->ptx == version ? release : nullptr;
}

void judge_ptx_version(Suspect& suspect, const Clues& clues) {
  describe_needed_driver(suspect, release_writing(suspect.value("ptx")), clues);
  if (const CudaRelease* older = release_writing(suspect.value("supported"))) {
    suspect.values["old_cuda"] = older->version.text();
  }
  // With it the cause would promise that machine code runs, which a log does not show.
  suspect.values.erase("driver_cuda");
}

void judge_image_requirement(Suspect& suspect, const Clues& clues) {
  const auto cuda = Version::parse(suspect.value("cuda"));
  describe_needed_driver(suspect, cuda ? find_release(*cuda) : nullptr, clues);
}

/// A library's version comes as "8.3.2", "8, 3, 2", "12_4", 8302 or, from cuDNN 9 on, 90302.
std::string dotted_version(const std::string& logged) {
  const auto number = parse_integer(logged);
  if (!number || *number < 1000) {
    return replace_all(replace_all(replace_all(logged, " ", ""), ",", "."), "_", ".");
  }
  const int major_unit = *number >= 10000 ? 10000 : 1000;
  return fmt::format("{}.{}.{}", *number / major_unit, *number % major_unit / 100, *number % 100);
}

void judge_library_versions(Suspect& suspect, const Clues& /*clues*/) {
  for (const char* name : {"expected", "loaded"}) {
    suspect.values[name] = dotted_version(suspect.value(name));
  }
}

void judge_pytorch_versions(Suspect& suspect, const Clues& /*clues*/) {
  if (const auto cuda = Version::parse(suspect.value("cuda"))) {
    suspect.values["wheel_tag"] = fmt::format("cu{}{}", cuda->part(0), cuda->part(1));
  }
}

}  // namespace

std::span<const Judge> runtime_judges() {
  static constexpr auto judges = std::to_array<Judge>({
      {"driver", judge_driver, true},
      {"driver-version", judge_driver_version},
      {"forward-compatibility", judge_forward_compatibility, true},
      {"kernel-image", judge_kernel_image, true},
      {"ptx-version", judge_ptx_version, true},
      {"image-requirement", judge_image_requirement, true},
      {"library-versions", judge_library_versions},
      {"pytorch-versions", judge_pytorch_versions},
  });
  return judges;
}

}  // namespace cuready::explain
