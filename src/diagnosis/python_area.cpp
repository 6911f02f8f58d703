#include <fmt/format.h>

#include "compat/causes.hpp"
#include "compat/pytorch_rules.hpp"
#include "diagnosis/areas.hpp"
#include "diagnosis/python_packages.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"

namespace cuready {
namespace {

/// If a toolkit that PyTorch accepts is installed, something has ordered this one instead.
Finding torch_toolkit_mismatch(const Version& torch_cuda, const Toolkit& chosen,
                               const Inventory& inventory) {
  CauseValues values = {{"cuda", chosen.version.release().text()},
                        {"torch_cuda", torch_cuda.text()}};
  for (const Toolkit& toolkit : inventory.toolkits) {
    if (toolkit.problem.empty() && toolkit.version.part(0) == torch_cuda.part(0)) {
      values["installed"] = toolkit.version.release().text();
    }
  }
  return make_finding("pytorch-toolkit-mismatch", values);
}

std::vector<Finding> check_torch(const Torch& torch, const Inventory& inventory,
                                 const ToolchainChoice& choice) {
  if (!torch.cuda && !has_nvidia_gpu(inventory)) {
    return {};
  }
  const TorchMachine machine = torch_machine(inventory);
  TorchName name = parse_torch_name(torch.version).value_or(TorchName());
  name.cuda = torch.cuda;
  std::vector<Finding> findings =
      with_nearest_torch(check_installed_torch(torch, machine), name, machine);
  // A PyTorch that has to go is no reason to change the toolkit.
  if (!findings.empty()) {
    return findings;
  }
  if (choice.toolchain && choice.toolchain->toolkit.version.part(0) != torch.cuda->part(0)) {
    findings.push_back(torch_toolkit_mismatch(*torch.cuda, choice.toolchain->toolkit, inventory));
  }
  if (choice.toolchain && inventory.driver.devices.empty() &&
      variable(inventory.environment, "TORCH_CUDA_ARCH_LIST").empty()) {
    findings.push_back(
        with_severity(make_finding("pytorch-arch-list-no-gpu", {},
                                   {"no GPU is visible, and TORCH_CUDA_ARCH_LIST is not set"}),
                      Severity::note));
  }
  return findings;
}

/// LD_LIBRARY_PATH outranks the run path by which one wheel finds another's library.
std::vector<Finding> check_shadowed_wheels(const Python& python, const Inventory& inventory) {
  const auto directories = path_list(inventory.environment, "LD_LIBRARY_PATH");
  std::vector<Finding> findings;
  for (const PythonPackage& package : python.packages) {
    const bool is_linker = package.name.starts_with("nvidia-nvjitlink");
    const auto expected = Version::parse(package.version);
    if (!expected || (!is_linker && !package.name.starts_with("nvidia-cudnn-cu"))) {
      continue;
    }
    const SharedLibrary* library = loaded_library(
        inventory,
        fmt::format("lib{}.so.{}", is_linker ? "nvJitLink" : "cudnn", expected->part(0)));
    const auto loaded = library != nullptr ? version_of(*library) : std::nullopt;
    if (loaded && has(directories, path::parent(library->path)) &&
        loaded->release() < expected->release()) {
      findings.push_back(make_finding(
          is_linker ? "nvjitlink-shadowed" : "cudnn-version-mismatch",
          {{"loaded", loaded->release().text()}, {"expected", expected->release().text()}},
          {fmt::format("{} hides the wheel {} {}", library->real_path, package.name,
                       package.version)}));
    }
  }
  return findings;
}

}  // namespace

Area python_area(const Inventory& inventory, const ToolchainChoice& choice) {
  const Python python = inventory.python.value_or(Python());
  if (!python.torch && python.packages.empty() && python.libraries.empty()) {
    return empty_area("Python", "no PyTorch or NVIDIA wheels");
  }
  Area area{.name = "Python"};
  std::string found = python.packages.empty() ? "no PyTorch" : "NVIDIA wheels without PyTorch";
  if (const auto& torch = python.torch) {
    found = fmt::format("PyTorch {}, {}", torch->version,
                        torch->cuda ? "for CUDA " + torch->cuda->text() : "CPU only");
    area.findings = check_torch(*torch, inventory, choice);
  }
  area.lines = {fmt::format("{} ({})", found, python.executable)};
  judge_python_packages(inventory, area);
  append(area.findings, check_shadowed_wheels(python, inventory));
  area.findings = as_warnings(std::move(area.findings));
  return area;
}

}  // namespace cuready
