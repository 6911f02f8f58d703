#pragma once

#include <string>
#include <vector>

#include "support/memory_host.hpp"

// Furnishes a MemoryHost that has become Windows, in the real layouts.
namespace cuready::test {

struct StudioSetup {
  /// "16.11.34601.136".
  std::string version;
  /// "14.29.30133". The first is its default.
  std::vector<std::string> toolsets;
  std::string edition = "Community";
  /// If it is not the default one.
  std::string root;
};

/// With the installer's record of it and a Windows SDK, and a vswhere that lists every record.
/// Returns its root.
std::string install_visual_studio(MemoryHost& host, const StudioSetup& setup);
void add_toolset(MemoryHost& host, const std::string& studio, const std::string& toolset);

/// As NVIDIA's installer leaves it where there is no Visual Studio: with its variables, its
/// registry key and its place on PATH. Its host_config.h takes `_MSC_VER` below `refused_msvc`.
/// Returns its root.
std::string install_windows_cuda(MemoryHost& host, const std::string& version, int refused_msvc);
/// Copies the toolkit's MSBuild files into a BuildCustomizations folder.
void integrate(MemoryHost& host, const std::string& toolkit, const std::string& folder);

/// A card in the registry, held by `service`, whose driver has Windows' number `driver_version`.
void plug_windows_gpu(MemoryHost& host, const std::string& device_id, const std::string& service,
                      const std::string& driver_version);
/// An RTX 2080 Ti with driver 551.61, which is for CUDA 12.4.
void install_windows_driver(MemoryHost& host);

}  // namespace cuready::test
