#include "commands/port/syntax/target_macros.hpp"

#include <cstdint>

namespace cuready::port {
namespace {

/// A Branch has one bit for each pass.
constexpr std::size_t most_passes = 64;

void add_cudnn(KnownMacros& macros, const Version& cudnn) {
  const std::int64_t major = cudnn.part(0);
  macros["CUDNN_MAJOR"] = major;
  macros["CUDNN_MINOR"] = cudnn.part(1);
  macros["CUDNN_VERSION"] =
      major * (major >= 9 ? 10000 : 1000) + std::int64_t{100} * cudnn.part(1) + cudnn.part(2);
}

}  // namespace

std::vector<KnownMacros> compiler_passes(const PortTarget& target) {
  const int version = target.cuda.part(0) * 1000 + target.cuda.part(1) * 10;
  KnownMacros host{{"CUDA_VERSION", version},
                   {"CUDART_VERSION", version},
                   {"__CUDART_API_VERSION", version},
                   {"__CUDACC_VER_MAJOR__", target.cuda.part(0)},
                   {"__CUDACC_VER_MINOR__", target.cuda.part(1)},
                   {"__CUDA_ARCH__", std::nullopt},
                   {"__DEVICE_EMULATION__", std::nullopt},
                   {"__HIP_PLATFORM_HCC__", std::nullopt},
                   {"__HIP_PLATFORM_AMD__", std::nullopt}};
  if (target.cuda >= Version{13}) {
    host["CUFFT_VERSION"] = 12000;
  }
  if (const auto cudnn = likely_cudnn(target)) {
    add_cudnn(host, *cudnn);
  }
  std::vector<KnownMacros> passes{host};
  for (const Arch& arch : target.archs) {
    if (passes.size() < most_passes) {
      passes.emplace_back(host)["__CUDA_ARCH__"] = arch.number * 10;
    }
  }
  return passes;
}

std::optional<Version> likely_cudnn(const PortTarget& target) {
  if (target.cudnn || target.cuda < Version{11}) {
    return target.cudnn;
  }
  return target.cuda < Version{13} ? Version{8} : Version{9};
}

}  // namespace cuready::port
