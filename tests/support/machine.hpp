#pragma once

#include <string>
#include <vector>

#include "model/finding.hpp"
#include "support/memory_host.hpp"

// Furnishes a MemoryHost with stand-ins for installations: the files and answers that the probes
// read, in the real formats.
namespace cuready::test {

void install_ubuntu(MemoryHost& host, const std::string& release, const std::string& glibc);

/// Puts it on the PCI bus, bound to `kernel_driver`.
void plug_gpu(MemoryHost& host, const std::string& device_id, const std::string& kernel_driver);

struct DriverSetup {
  std::string version;
  std::string cuda;
  std::string gpu;
  int capability = 0;
};

/// Kernel module, device nodes and a libcuda that lists one GPU.
void install_driver(MemoryHost& host, const DriverSetup& setup);
/// Makes that libcuda's cuInit return `code`.
void break_driver(MemoryHost& host, int code);

struct ToolkitSetup {
  std::string root;
  std::string version;
  int gcc_max = 0;
  /// What --list-gpu-code prints; an nvcc before 11.1 has no such option.
  std::string gpu_code;
};

void install_toolkit(MemoryHost& host, const ToolkitSetup& setup);
/// With the matching `gcc` beside it, if `path` ends in "/g++".
void install_gcc(MemoryHost& host, const std::string& path, int major, int glibc_minor = 31);
void install_cmake(MemoryHost& host, const std::string& version);

/// The ids of the errors and warnings, in order.
std::vector<std::string> problems_in(const std::vector<Finding>& findings);
/// Everything that a finding says.
std::string words_of(const Finding& finding);

}  // namespace cuready::test
