// Where a message has several causes, the machine decides.

#include <gmock/gmock.h>

#include "logs/explain_text.hpp"

namespace cuready::explain {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view error_35 =
    "CUDA driver version is insufficient for CUDA runtime version";
constexpr std::string_view error_804 = "forward compatibility was attempted on non supported HW";
constexpr std::string_view no_cudnn = "libcudnn_ops_infer.so.8: cannot open shared object file";

Machine with_toolkit(const Version& version, ToolkitOrigin origin = ToolkitOrigin::path) {
  Machine machine;
  machine.inventory.toolkits = {{.nvcc = "/opt/cuda/bin/nvcc",
                                 .root = "/opt/cuda",
                                 .include_directory = "/opt/cuda/include",
                                 .library_directory = "/opt/cuda/lib64",
                                 .version = version,
                                 .origins = {origin}}};
  return machine;
}

Machine with_driver() {
  Machine machine;
  machine.inventory.driver = {.state = DriverState::working,
                              .cuda = Version{11, 4},
                              .version = Version{470, 82},
                              .module_version = Version{470, 82},
                              .modules = {"nvidia"},
                              .devices = {{.name = "Tesla T4", .arch = {.number = 75}}}};
  return machine;
}

/// The cause, which the machine must have left as the only finding.
std::string decided(std::string_view log, const Machine& machine) {
  const std::vector<Finding> findings = explain_text(log, &machine).findings;
  return findings.size() == 1 ? findings.front().id : "undecided";
}

TEST(MachineDecides, Error35) {
  Machine machine;
  EXPECT_EQ(decided(error_35, machine), "no-driver-present");
  machine.inventory.pci_gpus = {{.kernel_driver = "nvidia"}};
  machine.inventory.system.in_container = true;
  EXPECT_EQ(decided(error_35, machine), "docker-without-gpus-flag");
  machine = with_driver();
  EXPECT_EQ(decided(error_35, machine), "driver-too-old");
  EXPECT_THAT(advice_of(root_of(error_35, &machine)), HasSubstr("CUDA 11.4 or older"));
}

TEST(MachineDecides, WhyMsbuildCannotImportCudasProps) {
  const std::string log =
      R"(error MSB4019: The imported project "C:\VS\BuildCustomizations\CUDA 10.1.props" was not found.)";
  Machine machine = with_toolkit({10, 1, 243});
  machine.inventory.toolkits[0].archs = {{.number = 75}};
  machine.inventory.windows.emplace();
  EXPECT_EQ(decided(log, machine), "vs-integration-missing");
  machine.inventory.toolkits[0].version = {11, 8, 89};
  EXPECT_EQ(decided(log, machine), "vcxproj-pins-other-cuda");
  EXPECT_THAT(advice_of(root_of(log, &machine)), HasSubstr("to `CUDA 11.8`"));
}

TEST(MachineDecides, WhichToolsetToAddAndHow) {
  const std::string log =
      R"(C:\Program Files\NVIDIA GPU Computing Toolkit\CUDA\v10.0\include\crt/host_config.h(143): )"
      "fatal error C1189: #error:  -- unsupported Microsoft Visual Studio version!";
  Machine machine;
  machine.inventory.windows = {.visual_studios = {{.root = "C:/VS", .version = {16, 11}}},
                               .installer = "C:/setup.exe"};
  EXPECT_THAT(advice_of(root_of(log, &machine)), HasSubstr("Component.VC.v141.x86.x64"));
  EXPECT_THAT(
      advice_of(root_of("error MSB8020: The build tools for v140 cannot be found", &machine)),
      HasSubstr("Component.VC.140"));
}

TEST(MachineDecides, WhyAnInstalledDriverIsNotRunning) {
  const std::string log = "NVIDIA-SMI has failed because it couldn't communicate with the driver";
  Machine machine;
  machine.inventory.driver = {.state = DriverState::failed, .error_code = 100};
  machine.inventory.pci_gpus = {{}};
  EXPECT_EQ(decided(log, machine), "kernel-module-not-loaded");
  machine.inventory.system.secure_boot = true;
  EXPECT_EQ(decided(log, machine), "secure-boot-unsigned-module");
  machine.inventory.pci_gpus = {{.kernel_driver = "nouveau"}};
  EXPECT_EQ(decided(log, machine), "nouveau-in-use");
}

TEST(MachineDecides, WhetherTheCudnnOfBindingsExistsForIt) {
  const std::string log = R"(ffi.lua:1753: 'libcudnn (R7\) not found in library path.)";
  Machine machine = with_driver();
  machine.inventory.toolkits = with_toolkit({11, 4}).inventory.toolkits;
  EXPECT_THAT(root_of(log, &machine).summary, HasSubstr("exists for CUDA 10.2 and not for 11.4"));
  machine.inventory.libraries = {{.path = "/opt/old/libcudnn.so.7"}};
  EXPECT_THAT(advice_of(root_of(log, &machine)), HasSubstr("CUDNN_PATH=/opt/old/libcudnn.so.7"));

  machine.inventory.driver.devices = {{.name = "NVIDIA H100", .arch = {.number = 90}}};
  EXPECT_THAT(root_of(log, &machine).summary,
              HasSubstr("no build of it has code for the NVIDIA H100"));
  EXPECT_THAT(advice_of(root_of(log, &machine)), testing::Not(HasSubstr("CUDNN_PATH=")));
  EXPECT_THAT(root_of("OSError: libcudnn.so.6: cannot open shared object file", &machine).evidence,
              Contains("that does not compile for the NVIDIA H100 (sm_90)"));
}

TEST(MachineDecides, Error804) {
  Machine machine = with_driver();
  EXPECT_EQ(decided(error_804, machine), "undecided");
  machine.inventory.driver.version = Version{535, 54};
  EXPECT_EQ(decided(error_804, machine), "driver-library-mismatch");
  machine.inventory.driver.library = "/usr/local/cuda/compat/libcuda.so.535.54";
  EXPECT_EQ(decided(error_804, machine), "forward-compat-unsupported-gpu");
}

TEST(MachineDecides, LibcudaNotFound) {
  const std::string log = "libcuda.so: cannot open shared object file";
  EXPECT_EQ(decided(log, Machine{}), "no-driver-present");
  Machine machine = with_driver();
  machine.inventory.system.platform = Platform::wsl;
  EXPECT_EQ(decided(log, machine), "wsl-libcuda-path");
}

TEST(MachineDecides, AMissingLibrary) {
  Machine machine;
  EXPECT_EQ(decided(no_cudnn, machine), "cudnn-not-installed");
  machine.inventory.libraries = {{.path = "/usr/lib/libcudnn.so.9", .on_loader_path = true}};
  EXPECT_EQ(decided(no_cudnn, machine), "cuda-soname-other-version");
  machine.libraries = {"/my env/lib/libcudnn_ops_infer.so.8"};
  EXPECT_EQ(decided(no_cudnn, machine), "cuda-library-not-on-loader-path");
  EXPECT_THAT(root_of(no_cudnn, &machine).fixes.at(0).command, HasSubstr("='/my env/lib'$"));
}

TEST(MachineDecides, NothingIfItDoesNotHaveTheFault) {
  Machine machine;
  machine.inventory.libraries = {{.path = "/lib/libcudnn_ops_infer.so.8", .on_loader_path = true}};
  EXPECT_EQ(decided(no_cudnn, machine), "undecided");
  EXPECT_THAT(root_of(no_cudnn, &machine).evidence, Contains(HasSubstr("another environment")));
}

TEST(MachineDecides, WhetherAnArchitectureIsTooNewOrDropped) {
  const std::string log = "nvcc fatal : Unsupported gpu architecture 'compute_70'";
  EXPECT_EQ(decided(log, with_toolkit({8, 0})), "arch-too-new-for-toolkit");
  EXPECT_EQ(decided(log, with_toolkit({13, 0})), "arch-dropped-by-toolkit");
  EXPECT_EQ(decided(log, with_toolkit({12, 4})), "undecided");
  EXPECT_EQ(decided("/usr/local/cuda-8.0/bin/nvcc a.cu\n" + log, with_toolkit({13, 0})),
            "arch-too-new-for-toolkit");
}

TEST(MachineDecides, WhetherThereIsAToolkitForCMake) {
  const std::string log = "No CMAKE_CUDA_COMPILER could be found.";
  EXPECT_EQ(decided(log, Machine{}), "cmake-toolkit-not-found");
  const Machine machine = with_toolkit({12, 4}, ToolkitOrigin::system);
  EXPECT_EQ(decided(log, machine), "nvcc-not-on-path");
  EXPECT_THAT(root_of(log, &machine).summary, HasSubstr("/opt/cuda/bin"));
}

TEST(MachineDecides, WhetherTheArchitectureListIsToBlame) {
  Machine machine = with_toolkit({12, 0});
  machine.inventory.toolkits[0].limits.gcc_max = Version{12};
  machine.inventory.compilers = {{.id = {.version = {13, 2}}, .is_default = true}};
  EXPECT_EQ(decided("CMAKE_CUDA_ARCHITECTURES must be non-empty if set.", machine),
            "cmake-cuda-compiler-broken");
}

TEST(MachineDecides, WhetherPyTorchHasCuda) {
  const std::string log = "OSError: CUDA_HOME environment variable is not set.";
  Machine machine = with_toolkit({12, 4});
  machine.inventory.python = {.torch = Torch{.version = "2.4.0+cpu"}};
  EXPECT_EQ(decided(log, machine), "pytorch-cpu-only-build");
  machine.inventory.python = {.torch = Torch{.version = "2.4.0", .cuda = Version{12, 1}}};
  EXPECT_EQ(root_of(log, &machine).fixes.at(0).command, "export CUDA_HOME=/opt/cuda");
}

TEST(MachineAdds, TheNewestCompilerThatFits) {
  Machine machine;
  for (const int major : {10, 13, 11}) {
    machine.inventory.compilers.push_back(
        {.path = "/usr/bin/g++-" + std::to_string(major), .id = {.version = {major, 2}}});
  }
  const Finding finding =
      root_of("unsupported GNU version! gcc versions later than 12 are not supported!", &machine);
  EXPECT_THAT(finding.fixes.at(0).summary, HasSubstr("/usr/bin/g++-11"));
}

TEST(MachineAdds, ItsGpuToAMissingKernelImage) {
  const Machine machine = with_driver();
  EXPECT_THAT(advice_of(root_of("no kernel image is available", &machine)), HasSubstr("=sm_75"));
}

TEST(Questions, AreAskedOnlyForARuleThatNeedsThem) {
  EXPECT_FALSE(questions_about(scan_text("error: texture is not a template")).needs_machine);
  EXPECT_TRUE(questions_about(scan_text(error_35)).needs_machine);
  EXPECT_THAT(questions_about(scan_text(no_cudnn)).libraries, ElementsAre("libcudnn*.so*"));
}

}  // namespace
}  // namespace cuready::explain
