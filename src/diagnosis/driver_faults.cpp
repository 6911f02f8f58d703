#include "diagnosis/driver_faults.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compat/gpu_rules.hpp"
#include "compat/install_advice.hpp"
#include "compat/kernel_modules.hpp"
#include "compat/machine_gpus.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// This is the CUresult of a libcuda that lacks a library of its own.
constexpr int symbol_not_found = 500;

/// Returns a device file that this user needs and may not open, or null. The files of single GPUs
/// count only if all are closed, and not under Slurm, which closes those of other jobs by design.
const DeviceNode* forbidden_node(const Inventory& inventory) {
  static const Regex single_gpu(R"(/nvidia\d+$)");
  const auto& nodes = inventory.driver.nodes;
  const bool has_own_gpu = inventory.environment.contains("SLURM_JOB_ID") ||
                           std::ranges::any_of(nodes, [](const DeviceNode& node) {
                             return node.accessible && single_gpu.search(node.path);
                           });
  return find_first(nodes, [&](const DeviceNode& node) {
    return !node.accessible && !contains(node.path, "modeset") &&
           !(has_own_gpu && single_gpu.search(node.path));
  });
}

/// Finds the one cause behind a driver that shows no GPU. Each check gives nothing unless the
/// evidence is its own, and the most specific go first.
class FaultFinder {
 public:
  explicit FaultFinder(const Inventory& inventory)
      : inventory_(&inventory), driver_(&inventory.driver), values_(install_advice(inventory)) {
    const auto gpus = machine_gpus(inventory);
    values_["gpu"] = gpus.empty() ? "GPU" : gpus.front().name;
    values_["driver"] = text_of(driver_->version);
    values_["module"] = text_of(driver_->module_version);
  }

  [[nodiscard]] Finding find() const {
    for (const auto check :
         {&FaultFinder::unresponsive, &FaultFinder::wrong_library, &FaultFinder::wrong_version,
          &FaultFinder::withheld_by_slurm, &FaultFinder::hidden, &FaultFinder::wrong_module,
          &FaultFinder::held_by_another, &FaultFinder::outside_container,
          &FaultFinder::module_missing, &FaultFinder::by_error_code}) {
      if (auto finding = (this->*check)()) {
        return std::move(*finding);
      }
    }
    return fault("no-driver-present");
  }

 private:
  using Fault = std::optional<Finding>;

  [[nodiscard]] Finding fault(std::string_view id, CauseValues values = {},
                              std::string evidence = "") const {
    values.insert(values_.begin(), values_.end());
    return make_finding(id, values, {std::move(evidence), driver_words()});
  }

  [[nodiscard]] std::string driver_words() const {
    if (driver_->state == DriverState::failed) {
      return fmt::format("{} returned error {}{}{}", driver_->library, driver_->error_code,
                         driver_->detail.empty() ? "" : ": ", driver_->detail);
    }
    return driver_->library.empty() || driver_->detail.empty()
               ? driver_->detail
               : driver_->library + ": " + driver_->detail;
  }

  [[nodiscard]] Platform platform() const { return inventory_->system.platform; }

  [[nodiscard]] Fault unresponsive() const {
    if (driver_->state != DriverState::hung && driver_->state != DriverState::crashed) {
      return std::nullopt;
    }
    return fault("driver-not-responding",
                 {{"what", driver_->state == DriverState::hung ? "hangs" : "crashes"}});
  }

  [[nodiscard]] Fault wrong_library() const {
    const CauseValues library = {{"library", driver_->library}};
    if (driver_->error_code == cuda_error::stub_library || contains(driver_->library, "/stubs/")) {
      return fault("stub-libcuda-loaded", library);
    }
    // Older container toolkits mount the image's compatibility driver in the system's own folder.
    const bool in_container = inventory_->system.in_container;
    if (driver_->error_code == cuda_error::forward_compatibility &&
        (in_container || contains(driver_->library, "/compat"))) {
      return fault("forward-compat-unsupported-gpu", library);
    }
    // They mount the libraries of Windows' driver there too.
    if (platform() == Platform::wsl && in_container) {
      return driver_->error_code == symbol_not_found ? Fault(fault("container-toolkit-too-old"))
                                                     : std::nullopt;
    }
    if (platform() == Platform::wsl && !path::is_within(driver_->library, "/usr/lib/wsl")) {
      return fault("wsl-libcuda-path", library);
    }
    return std::nullopt;
  }

  [[nodiscard]] Fault wrong_version() const {
    const bool differ = driver_->version && driver_->module_version &&
                        driver_->version != driver_->module_version &&
                        !contains(driver_->library, "/compat");
    if (differ || driver_->error_code == cuda_error::driver_mismatch ||
        driver_->error_code == cuda_error::forward_compatibility) {
      return fault("driver-library-mismatch");
    }
    for (const NamedGpu& gpu : machine_gpus(*inventory_)) {
      const auto findings =
          check_driver_for_gpu(gpu, {.version = driver_->version, .platform = platform()}, values_);
      if (!findings.empty()) {
        return findings.front();
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Fault withheld_by_slurm() const {
    const Environment& job = inventory_->environment;
    if (!job.contains("SLURM_JOB_ID") || job.contains("SLURM_JOB_GPUS") ||
        job.contains("SLURM_STEP_GPUS") || driver_->error_code != cuda_error::no_device ||
        !driver_->module_version) {
      return std::nullopt;
    }
    return fault("slurm-no-gpu-granted");
  }

  [[nodiscard]] Fault hidden() const {
    if (const DeviceNode* node = forbidden_node(*inventory_)) {
      return fault("gpu-permission-denied", {{"path", node->path}});
    }
    if (driver_->mig_enabled) {
      return fault("mig-has-no-instance");
    }
    const auto visible = inventory_->environment.find("CUDA_VISIBLE_DEVICES");
    if (visible != inventory_->environment.end() && driver_->error_code == cuda_error::no_device &&
        (driver_->module_version || platform() != Platform::linux_pc)) {
      return fault("gpu-hidden-from-program", {},
                   fmt::format("CUDA_VISIBLE_DEVICES is \"{}\"", visible->second));
    }
    return std::nullopt;
  }

  [[nodiscard]] Fault wrong_module() const {
    const auto values = wrong_kernel_module(*inventory_);
    return values ? Fault(fault("wrong-kernel-module", *values)) : std::nullopt;
  }

  [[nodiscard]] Fault held_by_another() const {
    for (const PciGpu& gpu : inventory_->pci_gpus) {
      if (gpu.kernel_driver == "nouveau" || gpu.kernel_driver == "vfio-pci") {
        return fault(gpu.kernel_driver == "nouveau" ? "nouveau-in-use" : "gpu-passed-through", {},
                     fmt::format("{} is bound to {}", gpu.address, gpu.kernel_driver));
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Fault outside_container() const {
    const bool lacks_access =
        driver_->state == DriverState::absent ||
        (driver_->nodes.empty() && driver_->error_code == cuda_error::no_device);
    if (!inventory_->system.in_container || !lacks_access) {
      return std::nullopt;
    }
    const std::string granted = variable(inventory_->environment, "NVIDIA_DRIVER_CAPABILITIES");
    const bool has_compute = contains(granted, "compute") || contains(granted, "all");
    return fault("docker-without-gpus-flag", {{"capabilities", has_compute ? "" : granted}});
  }

  [[nodiscard]] Fault module_missing() const {
    if (platform() != Platform::linux_pc || inventory_->pci_gpus.empty() ||
        driver_->state == DriverState::absent || driver_->module_version ||
        has(driver_->modules, "nvidia")) {
      return std::nullopt;
    }
    if (inventory_->system.secure_boot) {
      return fault("secure-boot-unsigned-module", {},
                   "Secure Boot is on, and the driver is installed but its module is not loaded");
    }
    return fault("kernel-module-not-loaded");
  }

  [[nodiscard]] Fault by_error_code() const {
    if (driver_->state != DriverState::failed) {
      return std::nullopt;
    }
    // Windows has neither the fabric manager nor nvidia_uvm, and nor has a Jetson before Thor.
    const bool has_both = platform() != Platform::jetson && platform() != Platform::windows;
    if (has_both && driver_->error_code == cuda_error::system_not_ready) {
      return fault("fabric-manager-missing");
    }
    if (has_both && driver_->error_code == cuda_error::unknown) {
      return fault("uvm-broken-after-suspend");
    }
    return fault("driver-failed", {{"code", std::to_string(driver_->error_code)}});
  }

  const Inventory* inventory_;
  const Driver* driver_;
  CauseValues values_;
};

std::vector<Finding> without_gpu(const Inventory& inventory) {
  std::vector<Finding> findings;
  if (inventory.driver.error_code == cuda_error::stub_library) {
    findings.push_back(with_severity(FaultFinder(inventory).find(), Severity::warning));
  }
  // In a container on a virtual machine, or under WSL, the host's GPU is not on the PCI bus.
  CauseValues values = {{"no_gpu", "machine"}};
  if (inventory.system.platform == Platform::wsl) {
    values["wsl"] = "yes";
  }
  const bool expects_gpu =
      inventory.system.in_container && inventory.environment.contains("NVIDIA_VISIBLE_DEVICES");
  findings.push_back(
      expects_gpu ? with_severity(make_finding("docker-without-gpus-flag"), Severity::warning)
                  : with_severity(make_finding("no-driver-present", values), Severity::note));
  return findings;
}

}  // namespace

std::vector<Finding> driver_faults(const Inventory& inventory) {
  if (!inventory.driver.devices.empty()) {
    return {};
  }
  return has_nvidia_gpu(inventory) ? std::vector{FaultFinder(inventory).find()}
                                   : without_gpu(inventory);
}

}  // namespace cuready
