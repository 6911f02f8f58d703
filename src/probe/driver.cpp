#include "probe/driver.hpp"

#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// The first word and the rest.
std::pair<std::string_view, std::string_view> split_key(std::string_view line) {
  const std::string_view key = line.substr(0, line.find(' '));
  return {key, trim(line.substr(key.size()))};
}

void read_device_line(std::string_view key, std::string_view value, Device& device) {
  if (key == "memory") {
    device.memory_bytes = parse_integer<std::uint64_t>(value).value_or(0);
  } else if (key == "attribute") {
    const auto [name, digits] = split_key(value);
    const int number = parse_integer(digits).value_or(0);
    if (name == "capability_major" || name == "capability_minor") {
      device.arch.number += name == "capability_major" ? 10 * number : number;
    } else {
      device.attributes.emplace(name, number);
    }
  }
}

/// Returns the state that the line settles, if it is a last line.
std::optional<DriverState> read_driver_line(std::string_view line, Driver& driver) {
  const auto [key, value] = split_key(line);
  if (key == "done") {
    return DriverState::working;
  }
  if (key == "absent" || key == "unusable") {
    driver.detail = value;
    return DriverState::absent;
  }
  if (key == "error") {
    const auto [code, text] = split_key(value);
    driver.error_code = parse_integer(code).value_or(cuda_error::unknown);
    driver.detail = text;
    return DriverState::failed;
  }
  if (key == "library") {
    driver.library = value;
  } else if (key == "driver") {
    driver.version = Version::parse(value);
  } else if (key == "cuda") {
    driver.cuda = Version::parse(value);
  } else if (key == "device") {
    driver.devices.push_back(
        {.index = static_cast<int>(driver.devices.size()), .name = std::string(value)});
  } else if (!driver.devices.empty()) {
    read_device_line(key, value, driver.devices.back());
  }
  return std::nullopt;
}

/// A display controller of NVIDIA's, and not the sound or USB function beside it.
std::optional<PciGpu> parse_pci_uevent(std::string_view text) {
  static const Regex id(R"(^PCI_ID=10DE:(\w{4}))");
  static const Regex display_class(R"(^PCI_CLASS=0?3\w{4}$)");
  static const Regex bound(R"(^DRIVER=(\S+))");
  const auto device = id.search(text);
  if (!device || !display_class.search(text)) {
    return std::nullopt;
  }
  const auto driver = bound.search(text);
  return PciGpu{.device_id = parse_integer((*device)[1], 16).value_or(0),
                .kernel_driver = driver ? std::string((*driver)[1]) : ""};
}

void probe_pci(Survey& survey, std::vector<PciGpu>& gpus) {
  survey.for_each({"/sys/bus/pci/devices", "*/uevent"}, [&survey, &gpus](const FileInfo& file) {
    const std::string address(path::file_name(path::parent(file.path)));
    survey.if_readable(file.path, [&gpus, address](const std::string& text) {
      if (auto gpu = parse_pci_uevent(text)) {
        gpu->address = address;
        gpus.push_back(std::move(*gpu));
      }
    });
  });
}

void probe_kernel_side(Survey& survey, Driver& driver) {
  survey.if_readable("/proc/driver/nvidia/version", [&driver](const std::string& text) {
    driver.module_version = Version::find_in(first_line(text));
    driver.module_is_open = contains(first_line(text), "Open Kernel Module");
  });
  survey.if_readable("/proc/driver/nvidia/params", [&](const std::string& text) {
    driver.counters_restricted =
        contains(text, "RmProfilingAdminOnly: 1") && survey.facts().user != "root";
  });
  for (const char* pattern : {"nvidia*", "nouveau", "nvgpu"}) {
    survey.for_each({"/sys/module", pattern}, [&driver](const FileInfo& module) {
      driver.modules.emplace_back(path::file_name(module.path));
    });
  }
  for (const char* pattern : {"nvidia*", "nvhost-ctrl-gpu", "nvmap", "nvgpu/*/ctrl", "dxg"}) {
    survey.for_each({"/dev", pattern}, [&driver](const FileInfo& node) {
      if (node.kind != FileKind::directory) {
        driver.nodes.push_back({.path = node.path, .accessible = node.readable && node.writable});
      }
    });
  }
}

/// A module that refuses the GPU does not stay loaded, so only its file tells which one it is.
void probe_unloaded_module(Survey& survey, Driver& driver) {
  survey.ask(Command{.words = {"/sbin/modinfo", "-F", "license", "nvidia"}},
             [&driver](const Outcome& answer) {
               if (answer.succeeded() && !trim(answer.out).empty()) {
                 driver.module_is_open = contains(answer.out, "GPL");
               }
             });
}

void probe_mig(Survey& survey, Driver& driver) {
  survey.ask(
      Command{.words = {"nvidia-smi", "--query-gpu=mig.mode.current", "--format=csv,noheader"}},
      [&driver](const Outcome& answer) { driver.mig_enabled = contains(answer.out, "Enabled"); });
}

void ask_driver(Survey& survey, Driver& driver) {
  survey.ask(AskDriver{}, [&survey, &driver](const Outcome& answer) {
    read_driver_answer(answer, driver);
    if (driver.error_code == cuda_error::no_device && !survey.facts().is_windows) {
      (driver.module_version ? probe_mig : probe_unloaded_module)(survey, driver);
    }
    survey.ask(StatFile{driver.library}, [&driver](const StatFile::Answer& file) {
      if (!driver.library.empty() && file) {
        driver.library = file->real_path;
        // libcuda.so.580.65.06. Under WSL and on a Jetson it ends in 1.1, which is no release.
        const auto version = Version::find_in(path::file_name(driver.library));
        driver.version = version && version->part(0) >= 100 ? version : std::nullopt;
      }
    });
  });
}

}  // namespace

void read_driver_answer(const Outcome& answer, Driver& driver) {
  std::optional<DriverState> state;
  for (const std::string_view line : split_lines(answer.out)) {
    state = state ? state : read_driver_line(line, driver);
  }
  if (!state) {
    driver.detail = "the process that asked it " + answer.describe();
  }
  driver.state =
      state.value_or(answer.ending == Ending::timed_out ? DriverState::hung : DriverState::crashed);
  if (driver.state != DriverState::working) {
    driver.devices.clear();
  }
  if (driver.error_code == cuda_error::stub_library || driver.cuda == Version{0}) {
    driver.cuda.reset();
  }
}

void probe_driver(Survey& survey, Inventory& inventory) {
  probe_pci(survey, inventory.pci_gpus);
  probe_kernel_side(survey, inventory.driver);
  // The second round is the slow one, in which the other probes run their programs.
  survey.after_round([&] { ask_driver(survey, inventory.driver); });
}

}  // namespace cuready
