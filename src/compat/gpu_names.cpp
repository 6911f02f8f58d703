#include "compat/gpu_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include <vector>

#include "compat/architectures.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"
#include "util/toml.hpp"

namespace cuready {
namespace {

/// The first table has the short names that people type, and the second all of the driver's.
const std::array<toml::table, 2>& gpu_tables() {
  static const std::array tables = {embedded_toml("data/gpus.toml"),
                                    embedded_toml("data/gpus_of_driver.toml")};
  return tables;
}

std::vector<NamedGpu> all_products() {
  std::vector<NamedGpu> products;
  for (const toml::table& table : gpu_tables()) {
    for (const auto& [arch, names] : *table["names"].as_table()) {
      for (const std::string& name : toml_strings(TomlView(names))) {
        products.push_back({name, Arch::parse(arch.str()).value()});
      }
    }
  }
  return products;
}

/// A name without case, spaces, or the words for form, memory and market that leave its
/// architecture the same.
std::string model_key(std::string_view name) {
  static const Regex noise(
      R"(nvidia|geforce|tesla|jetson|laptop|mobile|notebook|gpu|(?:with )?max-?q(?: design)?|super|)"
      R"(generation|(?:developer|dev) ?kit|blackwell|(?:workstation|server|founders) edition|)"
      R"(sxm\d?|pcie|nvl|hbm\w+|sff|(?<![a-z0-9])\d{1,3} ?gb?\b|(?<=k[248]0)[mcx]\b|[^a-z0-9])");
  return noise.replace_all(to_lower(name), "");
}

std::string without_series(std::string key) {
  for (const std::string_view series : {"quadro", "rtx", "pro", "gtx", "gt"}) {
    if (key.starts_with(series)) {
      key.erase(0, series.size());
    }
  }
  return key;
}

/// Returns the products that `text` names in full, or if there are none, without their series.
/// There is one for each architecture.
std::vector<NamedGpu> products_named(std::string_view text) {
  const std::string key = model_key(text);
  // "RTX 6000 Blackwell" shares its number with a Quadro of 2018.
  const bool is_blackwell = contains(to_lower(text), "blackwell");
  std::vector<NamedGpu> exact;
  std::vector<NamedGpu> loose;
  for (const NamedGpu& product : all_products()) {
    const std::string product_key = model_key(product.name);
    std::vector<NamedGpu>& found = product_key == key ? exact : loose;
    if (without_series(product_key) == without_series(key) &&
        (!is_blackwell || find_architecture(product.arch)->family == "Blackwell") &&
        std::ranges::count(found, product.arch, &NamedGpu::arch) == 0) {
      found.push_back(product);
    }
  }
  return exact.empty() ? loose : exact;
}

}  // namespace

Result<NamedGpu> find_gpu(std::string_view text) {
  const auto arch = Arch::parse(text);
  if (arch && (find_architecture(*arch) != nullptr || !parse_integer(trim(text)))) {
    return NamedGpu{.name = arch->sm(), .arch = *arch};
  }
  const auto products = products_named(text);
  if (products.size() == 1) {
    return products.front();
  }
  if (products.empty()) {
    return failure(ErrorKind::usage,
                   fmt::format("'{}' is no GPU that cuready knows; give its compute capability "
                               "instead, such as 7.5 or sm_75",
                               text));
  }
  return failure(ErrorKind::usage, fmt::format("'{}' could be the {} or the {}; say which", text,
                                               products[0].name, products[1].name));
}

std::optional<Arch> arch_of_pci_device(int device_id) {
  for (const toml::table& table : gpu_tables()) {
    for (const auto& [arch, ranges] : *table["pci"].as_table()) {
      for (const TomlView range : toml_tables(TomlView(ranges))) {
        if (device_id >= range[0].value_or(0) && device_id <= range[1].value_or(0)) {
          return Arch::parse(arch.str());
        }
      }
    }
  }
  return std::nullopt;
}

}  // namespace cuready
