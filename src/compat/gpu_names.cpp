#include "compat/gpu_names.hpp"

#include <fmt/format.h>

#include <vector>

#include "compat/architectures.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"
#include "util/toml.hpp"

namespace cuready {
namespace {

const toml::table& gpu_table() {
  static const toml::table table = embedded_toml("data/gpus.toml");
  return table;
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
  for (const std::string_view series : {"quadro", "rtx", "gtx", "gt"}) {
    if (key.starts_with(series)) {
      key.erase(0, series.size());
    }
  }
  return key;
}

/// The products that `key` names in full, or if there are none, without their series.
std::vector<NamedGpu> products_named(const std::string& key) {
  std::vector<NamedGpu> exact;
  std::vector<NamedGpu> loose;
  for (const auto& [arch, names] : *gpu_table()["names"].as_table()) {
    for (const std::string& name : toml_strings(TomlView(names))) {
      const std::string product = model_key(name);
      if (without_series(product) == without_series(key)) {
        (product == key ? exact : loose).push_back({name, Arch::parse(arch.str()).value()});
      }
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
  const auto products = products_named(model_key(text));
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
  for (const auto& [arch, ranges] : *gpu_table()["pci"].as_table()) {
    for (const TomlView range : toml_tables(TomlView(ranges))) {
      if (device_id >= range[0].value_or(0) && device_id <= range[1].value_or(0)) {
        return Arch::parse(arch.str());
      }
    }
  }
  return std::nullopt;
}

}  // namespace cuready
