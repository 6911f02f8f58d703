#pragma once

#include <concepts>
#include <type_traits>

#include "model/inventory.hpp"

// The stored name of every field of an Inventory. `visit(name, field)` is called for each, so that
// one list serves for writing and for reading.
namespace cuready {

template <class T, class Plain>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Plain>;

void for_each_field(MaybeConst<JetsonBoard> auto& board, auto visit) {
  visit("model", board.model);
  visit("soc", board.soc);
  visit("l4t", board.l4t);
}

void for_each_field(MaybeConst<System> auto& system, auto visit) {
  visit("platform", system.platform);
  visit("name", system.name);
  visit("families", system.families);
  visit("release", system.release);
  visit("kernel", system.kernel);
  visit("cpu", system.cpu);
  visit("glibc", system.glibc);
  visit("in_container", system.in_container);
  visit("secure_boot", system.secure_boot);
  visit("jetson", system.jetson);
}

void for_each_field(MaybeConst<StalePath> auto& stale, auto visit) {
  visit("variable", stale.variable);
  visit("path", stale.path);
}

void for_each_field(MaybeConst<PciGpu> auto& gpu, auto visit) {
  visit("address", gpu.address);
  visit("device_id", gpu.device_id);
  visit("kernel_driver", gpu.kernel_driver);
}

void for_each_field(MaybeConst<Device> auto& device, auto visit) {
  visit("index", device.index);
  visit("name", device.name);
  visit("arch", device.arch);
  visit("memory_bytes", device.memory_bytes);
  visit("attributes", device.attributes);
}

void for_each_field(MaybeConst<DeviceNode> auto& node, auto visit) {
  visit("path", node.path);
  visit("accessible", node.accessible);
}

void for_each_field(MaybeConst<Driver> auto& driver, auto visit) {
  visit("state", driver.state);
  visit("error_code", driver.error_code);
  visit("detail", driver.detail);
  visit("library", driver.library);
  visit("cuda", driver.cuda);
  visit("version", driver.version);
  visit("module_version", driver.module_version);
  visit("module_is_open", driver.module_is_open);
  visit("mig_enabled", driver.mig_enabled);
  visit("modules", driver.modules);
  visit("counters_restricted", driver.counters_restricted);
  visit("nodes", driver.nodes);
  visit("devices", driver.devices);
}

void for_each_field(MaybeConst<CompilerLimits> auto& limits, auto visit) {
  visit("gcc_max", limits.gcc_max);
  visit("clang_max", limits.clang_max);
  visit("msvc_min", limits.msvc_min);
  visit("msvc_max", limits.msvc_max);
  visit("glibc_max", limits.glibc_max);
  visit("header", limits.header);
}

void for_each_field(MaybeConst<Toolkit> auto& toolkit, auto visit) {
  visit("version", toolkit.version);
  visit("nvcc", toolkit.nvcc);
  visit("broken_link", toolkit.broken_link);
  visit("root", toolkit.root);
  visit("include_directory", toolkit.include_directory);
  visit("library_directory", toolkit.library_directory);
  visit("origins", toolkit.origins);
  visit("archs", toolkit.archs);
  visit("limits", toolkit.limits);
  visit("problem", toolkit.problem);
  visit("msbuild_files", toolkit.msbuild_files);
}

void for_each_field(MaybeConst<MsvcToolset> auto& toolset, auto visit) {
  visit("version", toolset.version);
  visit("installation", toolset.installation);
  visit("visual_studio", toolset.visual_studio);
}

void for_each_field(MaybeConst<MsbuildFolder> auto& folder, auto visit) {
  visit("path", folder.path);
  visit("cuda_files", folder.cuda_files);
}

void for_each_field(MaybeConst<VisualStudio> auto& studio, auto visit) {
  visit("root", studio.root);
  visit("version", studio.version);
  visit("edition", studio.edition);
  visit("is_complete", studio.is_complete);
  visit("default_toolset", studio.default_toolset);
  visit("msbuild_folders", studio.msbuild_folders);
}

void for_each_field(MaybeConst<WindowsSetup> auto& windows, auto visit) {
  visit("visual_studios", windows.visual_studios);
  visit("installer", windows.installer);
  visit("sdks", windows.sdks);
  visit("registered_cuda", windows.registered_cuda);
}

void for_each_field(MaybeConst<Compiler> auto& compiler, auto visit) {
  visit("path", compiler.path);
  visit("family", compiler.id.family);
  visit("version", compiler.id.version);
  visit("glibc", compiler.glibc);
  visit("libstdcxx", compiler.libstdcxx);
  visit("is_default", compiler.is_default);
  visit("problem", compiler.problem);
  visit("msvc", compiler.msvc);
}

void for_each_field(MaybeConst<CMakeProgram> auto& cmake, auto visit) {
  visit("path", cmake.path);
  visit("version", cmake.version);
}

void for_each_field(MaybeConst<Cudnn> auto& cudnn, auto visit) {
  visit("header", cudnn.header);
  visit("version", cudnn.version);
}

void for_each_field(MaybeConst<SharedLibrary> auto& library, auto visit) {
  visit("path", library.path);
  visit("real_path", library.real_path);
  visit("on_loader_path", library.on_loader_path);
}

void for_each_field(MaybeConst<PythonPackage> auto& package, auto visit) {
  visit("name", package.name);
  visit("version", package.version);
}

void for_each_field(MaybeConst<Torch> auto& torch, auto visit) {
  visit("version", torch.version);
  visit("cuda", torch.cuda);
  visit("archs", torch.archs);
  visit("ptx", torch.ptx);
  visit("directory", torch.directory);
}

void for_each_field(MaybeConst<PythonLibrary> auto& library, auto visit) {
  visit("package", library.package);
  visit("path", library.path);
  visit("archs", library.archs);
  visit("ptx", library.ptx);
  visit("missing_libraries", library.missing_libraries);
  visit("missing_symbol", library.missing_symbol);
}

void for_each_field(MaybeConst<Python> auto& python, auto visit) {
  visit("executable", python.executable);
  visit("packages", python.packages);
  visit("torch", python.torch);
  visit("library_directories", python.library_directories);
  visit("sites", python.sites);
  visit("libraries", python.libraries);
}

void for_each_field(MaybeConst<Inventory> auto& inventory, auto visit) {
  visit("system", inventory.system);
  visit("environment", inventory.environment);
  visit("stale_paths", inventory.stale_paths);
  visit("pci_gpus", inventory.pci_gpus);
  visit("driver", inventory.driver);
  visit("toolkits", inventory.toolkits);
  visit("compilers", inventory.compilers);
  visit("cmakes", inventory.cmakes);
  visit("cudnns", inventory.cudnns);
  visit("libraries", inventory.libraries);
  visit("python", inventory.python);
  visit("tools", inventory.tools);
  visit("windows", inventory.windows);
  visit("keyless_apt_sources", inventory.keyless_apt_sources);
}

}  // namespace cuready
