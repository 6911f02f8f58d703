#include <fmt/format.h>

#include "compat/architectures.hpp"
#include "compat/causes.hpp"
#include "compat/gpu_rules.hpp"
#include "compat/machine_gpus.hpp"
#include "diagnosis/areas.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"

namespace cuready {
namespace {

/// A wheel cannot hold what its toolkit could not compile. It may hold less, which only `inspect`
/// can tell.
std::vector<Finding> check_torch_gpus(const Torch& torch, const Inventory& inventory) {
  std::vector<Finding> findings;
  const auto targets = archs_of_release(*torch.cuda);
  for (const NamedGpu& gpu : machine_gpus(inventory)) {
    const Architecture* row = find_architecture(gpu.arch);
    const auto runs = [&](Arch target) { return machine_code_runs_on(target, gpu.arch); };
    if (row != nullptr && std::ranges::none_of(targets, runs)) {
      findings.push_back(make_finding(
          "no-kernel-image",
          {{"program", "PyTorch " + torch.version},
           {"gpu", gpu.name},
           {"arch", gpu.arch.sm()},
           {"wheel", "yes"},
           {"first_cuda", row->first_cuda.text()},
           {"last_cuda", *torch.cuda > row->first_cuda ? text_of(row->last_cuda) : ""}},
          {"it was built with CUDA " + torch.cuda->text()}));
    }
  }
  return findings;
}

std::vector<Finding> check_torch(const Torch& torch, const Inventory& inventory,
                                 const ToolchainChoice& choice) {
  if (!torch.cuda) {
    if (!has_nvidia_gpu(inventory)) {
      return {};
    }
    return {make_finding("pytorch-cpu-only-build", {{"torch", torch.version}, {"gpu", "yes"}})};
  }
  std::vector<Finding> findings = check_torch_gpus(torch, inventory);
  // Wheels bring machine code, so the driver need not be able to compile their PTX.
  for (Finding& finding : check_driver(*torch.cuda, driver_facts(inventory))) {
    if (finding.severity == Severity::error) {
      finding.evidence.push_back(fmt::format("PyTorch {} was built with that CUDA", torch.version));
      findings.push_back(std::move(finding));
    }
  }
  if (choice.toolchain && choice.toolchain->toolkit.version.part(0) != torch.cuda->part(0)) {
    findings.push_back(make_finding("pytorch-toolkit-mismatch",
                                    {{"cuda", choice.toolchain->toolkit.version.release().text()},
                                     {"torch_cuda", torch.cuda->text()}}));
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
  if (!inventory.python || (!inventory.python->torch && inventory.python->packages.empty())) {
    return empty_area("Python", "no PyTorch or NVIDIA wheels");
  }
  const Python& python = *inventory.python;
  Area area{.name = "Python"};
  std::string found = "NVIDIA wheels without PyTorch";
  if (const auto& torch = python.torch) {
    found = fmt::format("PyTorch {}, {}", torch->version,
                        torch->cuda ? "for CUDA " + torch->cuda->text() : "CPU only");
    area.findings = check_torch(*torch, inventory, choice);
  }
  area.lines = {fmt::format("{} ({})", found, python.executable)};
  append(area.findings, check_shadowed_wheels(python, inventory));
  area.findings = as_warnings(std::move(area.findings));
  return area;
}

}  // namespace cuready
