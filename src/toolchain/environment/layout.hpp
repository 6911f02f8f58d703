#pragma once

#include <string>
#include <vector>

#include "host/host.hpp"
#include "model/toolchain.hpp"

namespace cuready {

/// A file and the name under which builds look for it.
struct NamedFile {
  std::string name;
  std::string path;
};

/// What a toolchain is like on disk.
struct ToolchainLayout {
  /// The real programs, even if the toolchain was found through a view.
  std::string nvcc;
  std::string cxx;
  /// The C compiler that goes with it, or "".
  std::string cc;
  /// Whether `cxx` is the g++ that PATH gives when no view is on it.
  bool compiler_is_default = false;
  /// Whether the root has bin/nvcc, include and lib64, as NVIDIA's installers leave it.
  bool is_conventional = false;
  /// The toolkit's other programs, and a conda compiler's binutils.
  std::vector<NamedFile> programs;
  /// cmake, ctest and cpack, if cuready installed them.
  std::vector<NamedFile> cmake;
  /// What else a build may look for under CUDA_HOME: nvvm, extras...
  std::vector<NamedFile> extras;
  /// For the host compiler. Those that it searches anyway are left out.
  std::vector<std::string> include_directories;
  /// Where the toolkit's libraries are, or "" if that is the system's own directory.
  std::string libraries;
  /// Where the link-time libcuda.so is, or "".
  std::string stubs;
};

/// The path of the C compiler that goes with a C++ one, as gcc-12 does with g++-12, or "".
std::string c_compiler_beside(const std::string& cxx);

ToolchainLayout survey_layout(const HostReader& host, const Toolchain& toolchain);

}  // namespace cuready
