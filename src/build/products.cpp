#include "build/products.hpp"

#include <algorithm>

#include "binaries/gpu_fit.hpp"
#include "binaries/read.hpp"
#include "compat/architectures.hpp"
#include "compat/causes.hpp"
#include "compat/machine_gpus.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::build {
namespace {

/// Nothing if every kernel of the product has code for the GPU. Otherwise what it holds instead.
std::optional<std::vector<std::string>> misfit_of(const Product& product, Arch gpu) {
  for (const inspect::Binary& binary : product.contents.binaries) {
    // Whether the driver is new enough is a matter for the run, and no rebuild would change it.
    inspect::GpuFit fit = inspect::fit_modules(binary, binary.name, {gpu.sm(), gpu.plain()}, {});
    if (fit.verdict == Verdict::fails) {
      return std::move(fit.findings.front().evidence);
    }
  }
  return std::nullopt;
}

bool is_bare_gpu_code(const Product& product) {
  const inspect::Format format = product.contents.format;
  return format == inspect::Format::cubin || format == inspect::Format::fatbin ||
         format == inspect::Format::ptx;
}

/// The same path with each number left out, which is all that tells `sm70/k.so` from `sm90/k.so`.
std::string without_digits(std::string path) {
  std::erase_if(path, [](char letter) { return letter >= '0' && letter <= '9'; });
  return path;
}

bool has_fitting_variant(const Product& product, std::span<const Product> products, Arch gpu) {
  const auto is_named_for = [&](const inspect::Image& image) {
    return contains(product.path, std::to_string(image.arch.number));
  };
  const bool names_its_gpu =
      std::ranges::any_of(inspect::all_images(product.contents), is_named_for);
  return std::ranges::any_of(products, [&](const Product& other) {
    const bool is_variant =
        (is_bare_gpu_code(product) && is_bare_gpu_code(other)) ||
        (names_its_gpu && without_digits(other.path) == without_digits(product.path));
    return is_variant && has_gpu_code(other) && !misfit_of(other, gpu);
  });
}

}  // namespace

std::vector<Product> read_products(const HostReader& host, const std::vector<std::string>& paths) {
  std::vector<Product> products;
  for (const std::string& path : paths) {
    auto contents = host.open_seekable(path).and_then(
        [](const auto& bytes) { return inspect::read_registered_contents(*bytes); });
    if (contents) {
      products.push_back({.path = path, .contents = std::move(*contents)});
    }
  }
  return products;
}

bool has_gpu_code(const Product& product) {
  return std::ranges::any_of(product.contents.binaries,
                             [](const inspect::Binary& binary) { return !binary.modules.empty(); });
}

WantedGpus wanted_gpus(const Preparation& preparation) {
  if (!preparation.request.archs.empty()) {
    return {.archs = preparation.request.archs};
  }
  WantedGpus gpus{.one_is_enough = true};
  for (const NamedGpu& gpu : machine_gpus(preparation.inventory)) {
    gpus.archs.push_back(gpu.arch);
  }
  return gpus;
}

bool is_for_other_gpus(const Product& product, const WantedGpus& gpus) {
  const auto missed = static_cast<std::size_t>(std::ranges::count_if(
      gpus.archs, [&](Arch gpu) { return misfit_of(product, gpu).has_value(); }));
  return missed > 0 && (!gpus.one_is_enough || missed == gpus.archs.size());
}

std::vector<Finding> check_gpu_code(std::span<const Product> products, const WantedGpus& gpus) {
  constexpr std::size_t most_findings = 3;
  std::vector<Finding> findings;
  for (const Product& product : products) {
    std::vector<Arch> missed;
    std::vector<std::string> evidence;
    for (const Arch gpu : gpus.archs) {
      if (auto held = misfit_of(product, gpu);
          held && !has_fitting_variant(product, products, gpu)) {
        missed.push_back(gpu);
        evidence = std::move(*held);
      }
    }
    if (!missed.empty()) {
      const bool serves_another = gpus.one_is_enough && missed.size() < gpus.archs.size();
      findings.push_back(with_severity(
          make_finding("built-for-other-gpus",
                       {{"program", product.path}, {"archs", join_archs(missed)}}, evidence),
          serves_another ? Severity::warning : Severity::error));
    }
  }
  findings = ranked(findings);
  if (findings.size() > most_findings) {
    findings[most_findings - 1].evidence.push_back(
        "likewise " + counted(findings.size() - most_findings, "other file"));
    findings.resize(most_findings);
  }
  return findings;
}

Finding no_gpu_code(const Product& product) {
  return make_finding("built-without-gpu-code", {{"program", product.path}});
}

}  // namespace cuready::build
