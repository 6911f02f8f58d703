#include "probe/windows/registry.hpp"

#include <fmt/format.h>

#include "compat/gpu_names.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

using KeyHandler = std::function<void(const std::string& name, const RegistryKey&)>;

void if_key_exists(Survey& survey, const std::string& key, const KeyHandler& handler) {
  survey.ask(ReadRegistry{key}, [key, handler](const ReadRegistry::Answer& answer) {
    if (answer) {
      handler(key, *answer);
    }
  });
}

/// The keys under `parent` whose names start with `prefix`, which is in upper case.
void for_each_subkey(Survey& survey, const std::string& parent, const std::string& prefix,
                     const KeyHandler& handler) {
  if_key_exists(survey, parent, [&survey, prefix, handler](const auto& name, const auto& key) {
    for (const std::string& subkey : key.subkeys) {
      if (to_upper(subkey).starts_with(prefix)) {
        if_key_exists(survey, path::join(name, subkey), handler);
      }
    }
  });
}

/// Windows remembers every card that it has seen; only one that is there has the volatile key
/// Control. A GPU with no display output has no class until it gets a driver.
bool is_present_gpu(const RegistryKey& device, int device_id) {
  constexpr std::string_view display_class = "{4d36e968-e325-11ce-bfc1-08002be10318}";
  const std::string kind = to_lower(variable(device.values, "CLASSGUID"));
  return has(device.subkeys, "Control") &&
         (kind == display_class || (kind.empty() && arch_of_pci_device(device_id)));
}

/// From "PCI bus %1, device %2, function %3;(1,0,0)".
std::string pci_address_in(std::string_view location) {
  static const Regex numbers(R"(\((\d+),(\d+),(\d+)\))");
  const auto match = numbers.search(location);
  if (!match) {
    return "an unknown address";
  }
  const auto number = [&](std::size_t group) { return parse_integer((*match)[group]).value_or(0); };
  return fmt::format("0000:{:02x}:{:02x}.{}", number(1), number(2), number(3));
}

void take_adapter(Survey& survey, const std::string& name, const RegistryKey& device,
                  Inventory& inventory) {
  static const Regex id(R"(&DEV_(\w{4}))", Regex::Case::ignored);
  const auto match = id.search(name);
  const int device_id = match ? parse_integer((*match)[1], 16).value_or(0) : 0;
  if (!is_present_gpu(device, device_id)) {
    return;
  }
  const std::string service = variable(device.values, "SERVICE");
  inventory.pci_gpus.push_back(
      {.address = pci_address_in(variable(device.values, "LOCATIONINFORMATION")),
       .device_id = device_id,
       .kernel_driver = service});
  if (service != "nvlddmkm") {
    return;
  }
  const std::string driver = path::from_windows(variable(device.values, "DRIVER"));
  if_key_exists(survey, "HKLM/SYSTEM/CurrentControlSet/Control/Class/" + driver,
                [&inventory](const std::string& /*name*/, const RegistryKey& key) {
                  inventory.driver.module_version =
                      nvidia_driver_release(variable(key.values, "DRIVERVERSION"));
                });
}

}  // namespace

void probe_windows_release(Survey& survey, System& system) {
  const HostFacts& facts = survey.facts();
  system = {.platform = Platform::windows,
            .name = "Windows",
            .families = {"windows"},
            .kernel = facts.kernel,
            .cpu = facts.cpu};
  if_key_exists(survey, "HKLM/SOFTWARE/Microsoft/Windows NT/CurrentVersion",
                [&system](const std::string& /*name*/, const RegistryKey& key) {
                  const std::string product = variable(key.values, "PRODUCTNAME");
                  // Windows 11 still calls itself Windows 10 there.
                  const bool is_11 = Version::parse(system.kernel) >= Version{10, 0, 22000};
                  system.release = variable(key.values, "DISPLAYVERSION");
                  if (!product.empty()) {
                    system.name =
                        is_11 ? replace_all(product, "Windows 10", "Windows 11") : product;
                  }
                });
}

void probe_display_adapters(Survey& survey, Inventory& inventory) {
  const KeyHandler take = [&survey, &inventory](const std::string& name, const RegistryKey& key) {
    take_adapter(survey, name, key, inventory);
  };
  for_each_subkey(survey, "HKLM/SYSTEM/CurrentControlSet/Enum/PCI", "VEN_10DE&",
                  [&survey, take](const std::string& model, const RegistryKey& key) {
                    for (const std::string& card : key.subkeys) {
                      if_key_exists(survey, path::join(model, card), take);
                    }
                  });
}

std::optional<Version> nvidia_driver_release(std::string_view driver_version) {
  const auto version = Version::parse(driver_version);
  if (!version || version->size() != 4) {
    return std::nullopt;
  }
  const int digits = version->part(3);
  return Version::parse(
      fmt::format("{}{:02}.{:02}", version->part(2) % 10, digits / 100, digits % 100));
}

void for_each_registered_cuda(
    Survey& survey,
    const std::function<void(const Version& release, const std::string& root)>& handler) {
  for_each_subkey(survey, "HKLM/SOFTWARE/NVIDIA Corporation/GPU Computing Toolkit/CUDA", "V",
                  [handler](const std::string& name, const RegistryKey& key) {
                    const auto release = Version::find_in(path::file_name(name));
                    const std::string root = path::from_windows(variable(key.values, "INSTALLDIR"));
                    if (release && path::is_absolute(root)) {
                      handler(*release, path::normalise(root));
                    }
                  });
}

}  // namespace cuready
