#pragma once

#include <string>
#include <vector>

#include "host/host.hpp"
#include "model/inventory.hpp"

// The compiled libraries of Python packages, read from disk. Nothing is loaded or run.
namespace cuready {

/// The libraries of the active Python's packages that hold GPU code or link to PyTorch. Those of
/// PyTorch itself and of NVIDIA's wheels are left out.
std::vector<PythonLibrary> read_python_libraries(const HostReader& host,
                                                 const Inventory& inventory);

/// For each ELF file, a symbol of PyTorch's that it needs and that neither this PyTorch nor another
/// of the files defines, or "".
std::vector<std::string> missing_torch_symbols(const HostReader& host, const Torch& torch,
                                               const std::vector<std::string>& files);

/// Whether a library of this name comes with PyTorch.
bool is_torch_library(std::string_view name);

}  // namespace cuready
