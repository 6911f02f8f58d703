#include "commands/devices/report/report.hpp"

#include <fmt/format.h>

#include <array>

#include "compat/architectures.hpp"
#include "diagnosis/inventory_json.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// The rows of one device. A row whose attributes the driver did not all give is left out.
class DeviceTable {
 public:
  explicit DeviceTable(const Device& device) : device_(&device) {}

  void add(std::string_view label, std::string value) {
    rows_.push_back({"", std::string(label), std::move(value)});
  }

  /// `describe` gets the values of the attributes that `names` name.
  void add(std::string_view label, auto describe, auto... names) {
    if ((device_->attributes.contains(names) && ...)) {
      add(label, std::string(describe(device_->attributes.find(names)->second...)));
    }
  }

  [[nodiscard]] std::string text() const { return format_table(rows_); }

 private:
  const Device* device_;
  std::vector<std::vector<std::string>> rows_;
};

std::string plain_number(std::int64_t number) {
  return std::to_string(number);
}

std::string byte_amount(std::int64_t bytes) {
  return format_bytes(bytes);
}

std::string yes_or_no(std::int64_t flag) {
  return flag != 0 ? "yes" : "no";
}

std::string three_extents(std::int64_t x, std::int64_t y, std::int64_t z) {
  return fmt::format("{} x {} x {}", x, y, z);
}

void add_size_rows(DeviceTable& table, const Device& device) {
  const Architecture* known = find_architecture(device.arch);
  table.add("Compute capability", fmt::format("{} ({}{})", device.arch.dotted(), device.arch.sm(),
                                              known != nullptr ? ", " + known->family : ""));
  table.add("Global memory", format_bytes(device.memory_bytes));
  const auto multiprocessors = [known](std::int64_t count) {
    const auto cores = known != nullptr ? known->cores_per_multiprocessor : std::nullopt;
    return plain_number(count) + (cores ? fmt::format(" ({} CUDA cores)", count * *cores) : "");
  };
  table.add("Multiprocessors", multiprocessors, "multiprocessor_count");
  const auto megahertz = [](std::int64_t khz) { return fmt::format("{} MHz", khz / 1000); };
  table.add("Clock", megahertz, "clock_khz");
  table.add("Memory clock", megahertz, "memory_clock_khz");
  const auto bus = [](std::int64_t bits, std::int64_t khz) {
    return fmt::format("{} bits ({} GB/s at double data rate)", bits, 2 * khz * bits / 8 / 1000000);
  };
  table.add("Memory bus", bus, "memory_bus_bits", "memory_clock_khz");
  table.add("L2 cache", byte_amount, "l2_cache_bytes");
  table.add("Constant memory", byte_amount, "constant_memory");
}

void add_limit_rows(DeviceTable& table) {
  table.add("Shared memory a block", byte_amount, "shared_memory_per_block");
  table.add("Shared memory a block, opt-in", byte_amount, "shared_memory_per_block_opt_in");
  table.add("Shared memory a multiprocessor", byte_amount, "shared_memory_per_multiprocessor");
  table.add("Registers a block", plain_number, "registers_per_block");
  table.add("Warp size", plain_number, "warp_size");
  table.add("Threads a block", plain_number, "max_threads_per_block");
  table.add("Threads a multiprocessor", plain_number, "max_threads_per_multiprocessor");
  table.add("Largest block", three_extents, "max_block_x", "max_block_y", "max_block_z");
  table.add("Largest grid", three_extents, "max_grid_x", "max_grid_y", "max_grid_z");
  table.add("Largest 1D texture", plain_number, "max_texture_1d");
  table.add(
      "Largest 2D texture", [](auto x, auto y) { return fmt::format("{} x {}", x, y); },
      "max_texture_2d_width", "max_texture_2d_height");
  table.add("Largest 3D texture", three_extents, "max_texture_3d_width", "max_texture_3d_height",
            "max_texture_3d_depth");
  table.add("Texture alignment", byte_amount, "texture_alignment");
  table.add("Largest pitch", byte_amount, "max_pitch");
}

void add_feature_rows(DeviceTable& table) {
  table.add("Copy engines", plain_number, "copy_engines");
  table.add("Concurrent kernels", yes_or_no, "concurrent_kernels");
  table.add("Time limit on kernels", yes_or_no, "kernel_time_limit");
  table.add("Shares the host's memory", yes_or_no, "integrated");
  table.add("Maps host memory", yes_or_no, "can_map_host_memory");
  table.add("ECC", yes_or_no, "ecc_enabled");
  table.add("Unified addressing", yes_or_no, "unified_addressing");
  table.add("Managed memory", yes_or_no, "managed_memory");
  table.add("Compute preemption", yes_or_no, "compute_preemption");
  table.add("Cooperative launch", yes_or_no, "cooperative_launch");
  const auto mode = [](std::int64_t number) {
    constexpr std::array names = {"default", "exclusive thread", "prohibited", "exclusive process"};
    return number >= 0 && number < 4 ? names.at(number) : "unknown";
  };
  table.add("Compute mode", mode, "compute_mode");
  const auto address = [](std::int64_t domain, std::int64_t bus, std::int64_t slot) {
    return fmt::format("{:04x}:{:02x}:{:02x}", domain, bus, slot);
  };
  table.add("PCI address", address, "pci_domain", "pci_bus", "pci_device");
}

}  // namespace

Report devices_report(const Driver& driver, std::vector<Finding> faults, const Style& style) {
  Report report{.findings = std::move(faults),
                .fields = {{"driver", json_of(driver.version)},
                           {"driver_cuda", json_of(driver.cuda)},
                           {"devices", Json::array()}}};
  if (!driver.devices.empty()) {
    report.body =
        fmt::format("Driver{}, for CUDA up to {}\n",
                    driver.version ? " " + driver.version->text() : "", text_of(driver.cuda));
  }
  for (const Device& device : driver.devices) {
    DeviceTable table(device);
    add_size_rows(table, device);
    add_limit_rows(table);
    add_feature_rows(table);
    report.body += fmt::format(
        "\n{}\n{}", style.bold(fmt::format("GPU {}: {}", device.index, device.name)), table.text());
    report.fields["devices"].push_back(device_to_json(device));
  }
  return report;
}

}  // namespace cuready
