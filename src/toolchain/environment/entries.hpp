#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "host/host.hpp"
#include "model/toolchain.hpp"

// The files and links of a directory that stands for a toolchain.
namespace cuready {

struct ViewEntry {
  enum class Kind : std::uint8_t { link, script, text };

  Kind kind;
  std::string name;
  /// A link's target, or a file's bytes.
  std::string contents;
};

/// bin/`name`: the embedded script `source`, with each setting as a variable cuready_NAME.
ViewEntry wrapper_script(std::string_view name, std::string_view source,
                         const std::map<std::string, std::string>& settings);
/// bin/nvcc, which runs `nvcc` with that host compiler and those architectures by default.
ViewEntry nvcc_wrapper(const std::string& nvcc, const std::string& host_compiler,
                       std::span<const Arch> archs);
/// The same for a toolchain that retargets, which overrides what the command names.
ViewEntry retargeting_nvcc_wrapper(const std::string& nvcc, const std::string& host_compiler,
                                   const Toolchain& toolchain);

std::string fingerprint_of(std::span<const ViewEntry> entries);
/// Makes the directory `root`, whole or not at all.
Result<void> write_view(Host& host, const std::string& root, std::span<const ViewEntry> entries);

}  // namespace cuready
