#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/finding.hpp"
#include "model/toolchain.hpp"

namespace cuready {

enum class PartKind : std::uint8_t { cuda, gcc, clang, cmake };

/// "cuda", "gcc", "clang" or "cmake".
std::string_view name_of(PartKind kind);

/// A library to install beside a toolkit: "cudnn", or "cudnn=8.9".
struct LibraryRequest {
  std::string name;
  std::optional<Version> version;

  static std::optional<LibraryRequest> parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  bool operator==(const LibraryRequest&) const = default;
};

/// A toolkit, a compiler or a CMake. Each has a directory of its own, so that toolkits share
/// compilers and no package's limits on another apply.
struct ToolchainPart {
  PartKind kind = PartKind::cuda;
  /// As precise as is known: 12.9 when asked for, 12.9.86 once installed.
  Version version;
  std::vector<LibraryRequest> libraries;
  /// The program that installs it: "micromamba", "mamba", "conda" or "pip".
  std::string installer;
  /// To download, before it is installed; on disk, after. 0 if unknown.
  std::uint64_t bytes = 0;
  std::string directory;

  [[nodiscard]] bool is_compiler() const {
    return kind == PartKind::gcc || kind == PartKind::clang;
  }
  /// "cuda-12.9", "gcc-13", "cmake-3.31".
  [[nodiscard]] std::string name() const;
};

/// For a part not yet installed: "94.5 MiB to download".
std::string describe_download(const ToolchainPart& part);

/// What `toolchain install` did, or with `dry_run` would do.
struct Installation {
  bool dry_run = false;
  std::vector<ToolchainPart> parts;
  /// What the parts make with what the machine had. Nothing for a lone CMake, or after a failure.
  std::optional<Toolchain> toolchain;
  /// An error among them means that nothing was installed.
  std::vector<Finding> findings;
};

}  // namespace cuready
