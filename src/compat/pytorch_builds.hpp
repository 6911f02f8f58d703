#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/arch.hpp"
#include "model/version.hpp"

namespace cuready {

/// The systems for which PyTorch publishes different wheels.
enum class WheelPlatform : std::uint8_t { linux_x86, linux_arm, windows };

/// One release of PyTorch for one CUDA, from data/pytorch.toml.
struct TorchBuild {
  Version version;
  Version cuda;
  /// The architectures that have machine code.
  std::vector<Arch> archs;
  Version torchvision;
  std::optional<Version> torchaudio;
  Version oldest_python;
  Version newest_python;
  std::optional<Version> glibc;
  /// Whether a plain `pip install torch==VERSION` gives this build.
  bool is_default = false;
  bool needs_cxx20 = false;
  /// The download with all that it needs, or 0 if that is unknown.
  std::uint64_t bytes = 0;

  [[nodiscard]] std::string tag() const;   ///< "cu124"
  [[nodiscard]] std::string name() const;  ///< "2.5.1+cu124"
};

/// The builds are ordered by release, oldest first.
std::vector<TorchBuild> torch_builds(WheelPlatform platform);

/// PyTorch's own index, which has a folder for each tag.
std::string torch_index();

/// What follows `pip install` for this build and its torchvision. A build that is not the default
/// comes from its folder of `index`.
std::vector<std::string> torch_install_words(const TorchBuild& build, const std::string& index);

/// A PyTorch as people name it.
struct TorchName {
  /// 2.5.1, or 2.5 for its last patch release.
  Version version;
  std::optional<Version> cuda;
  bool is_cpu_only = false;
};

/// Reads "2.5.1+cu124", "2.5.1", "2.5", "2.5.1+cpu", "torch==2.5.1" and "2.6.0a0+df5bbc0".
std::optional<TorchName> parse_torch_name(std::string_view text);

}  // namespace cuready
