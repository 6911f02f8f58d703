#pragma once

#include <span>
#include <string>
#include <vector>

#include "binaries/contents.hpp"
#include "host/host.hpp"
#include "model/finding.hpp"
#include "toolchain/prepare.hpp"

// What a build made, and for which GPUs.
namespace cuready::build {

/// A program, a library, an object, a wheel or bare GPU code.
struct Product {
  std::string path;
  inspect::Contents contents;
};

/// Files that cannot be read as binaries are left out.
std::vector<Product> read_products(const HostReader& host, const std::vector<std::string>& paths);

bool has_gpu_code(const Product& product);

/// The GPUs that a build is for.
struct WantedGpus {
  /// Empty if none was named or found, in which case any GPU code will do.
  std::vector<Arch> archs;
  /// A machine's own GPUs are alternatives, whereas each one that the user names must be served.
  bool one_is_enough = false;
};

/// Those of --arch or cuready.toml, or else the machine's.
WantedGpus wanted_gpus(const Preparation& preparation);

/// Whether the product has GPU code, of which some cannot run where it is wanted.
bool is_for_other_gpus(const Product& product, const WantedGpus& gpus);

/// A finding for each product whose GPU code cannot run on a wanted GPU. A build may make one
/// variant for each architecture, and then one that fits excuses the others.
std::vector<Finding> check_gpu_code(std::span<const Product> products, const WantedGpus& gpus);

/// The error for a product that should have held kernels.
Finding no_gpu_code(const Product& product);

}  // namespace cuready::build
