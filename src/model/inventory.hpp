#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/compiler.hpp"
#include "model/driver.hpp"
#include "model/environment.hpp"
#include "model/system.hpp"
#include "model/toolkit.hpp"
#include "model/visual_studio.hpp"

namespace cuready {

struct CMakeProgram {
  std::string path;
  Version version;
};

struct Cudnn {
  /// The header that gave the version.
  std::string header;
  /// Nothing if cudnn.h includes a cudnn_version.h that is not there.
  std::optional<Version> version;
};

/// A shared library of CUDA, cuDNN or the driver.
struct SharedLibrary {
  /// "/usr/local/cuda/lib64/libcudart.so.13".
  std::string path;
  /// With links resolved. Its name usually ends in the full version.
  std::string real_path;
  /// Whether the loader finds it, through LD_LIBRARY_PATH or its own configuration.
  bool on_loader_path = false;
};

struct PythonPackage {
  /// Lower case with hyphens: "nvidia-cudnn-cu12".
  std::string name;
  /// "2.4.0+cu121".
  std::string version;
};

struct Torch {
  std::string version;
  /// Nothing for a build without CUDA.
  std::optional<Version> cuda;
  /// The targets of its machine code and of its PTX. Both are empty if it does not list them.
  std::vector<Arch> archs{};
  std::vector<Arch> ptx{};
  /// The package's folder.
  std::string directory{};
};

/// A compiled library of an installed Python package, which holds GPU code or links to PyTorch.
struct PythonLibrary {
  std::string package;
  std::string path;
  /// The targets of its machine code and of its PTX. Both are empty if they were not read.
  std::vector<Arch> archs;
  std::vector<Arch> ptx;
  /// The libraries of CUDA and PyTorch that it needs and that are nowhere to be loaded from.
  std::vector<std::string> missing_libraries;
  /// A symbol of PyTorch's that it needs and that the installed PyTorch lacks, or "".
  std::string missing_symbol;
};

/// The Python that `python3` starts, read from disk.
struct Python {
  std::string executable;
  /// NVIDIA's wheels and PyTorch.
  std::vector<PythonPackage> packages;
  std::optional<Torch> torch;
  /// Where the wheels keep their libraries.
  std::vector<std::string> library_directories;
  /// The folders that hold its packages, in the order in which it searches them.
  std::vector<std::string> sites{};
  /// Only `doctor` reads these.
  std::vector<PythonLibrary> libraries{};
};

/// A directory or program that a variable names and that does not exist.
struct StalePath {
  std::string variable;
  std::string path;
};

/// Everything that the probes learn about one machine.
struct Inventory {
  System system;
  /// Only the variables that bear on CUDA.
  Environment environment;
  std::vector<StalePath> stale_paths;
  std::vector<PciGpu> pci_gpus;
  Driver driver;
  /// In the order of their strongest origin.
  std::vector<Toolkit> toolkits;
  std::vector<Compiler> compilers;
  /// The one on PATH, then cuready's own.
  std::vector<CMakeProgram> cmakes;
  std::vector<Cudnn> cudnns;
  /// In the loader's order, then those that it does not find.
  std::vector<SharedLibrary> libraries;
  std::optional<Python> python;
  /// Those on PATH of docker, nvidia-container-cli and ncu.
  std::vector<std::string> tools;
  std::optional<WindowsSetup> windows;
  /// The apt sources that name NVIDIA's repository, if apt lacks the key that now signs it.
  std::vector<std::string> keyless_apt_sources;
};

/// Whether there is an NVIDIA GPU, usable or not.
bool has_nvidia_gpu(const Inventory& inventory);
/// The distinct architectures of the GPUs that the driver lists, sorted.
std::vector<Arch> device_archs(const Inventory& inventory);
/// The library that the loader finds under this name, or null.
const SharedLibrary* loaded_library(const Inventory& inventory, std::string_view name);
/// The version in the real file's name, if it has more than a major one.
std::optional<Version> version_of(const SharedLibrary& library);
/// The first toolkit that was found in that way, or null.
const Toolkit* toolkit_from(const Inventory& inventory, ToolkitOrigin origin);
/// The compiler that nvcc uses unless told otherwise, or null.
const Compiler* default_compiler(const Inventory& inventory);

}  // namespace cuready
