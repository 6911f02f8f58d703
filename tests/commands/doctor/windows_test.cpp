// Whole Windows machines, from the Host through the probes to the diagnosis.

#include <gmock/gmock.h>

#include "commands/doctor/doctor.hpp"
#include "support/machine.hpp"
#include "support/required.hpp"
#include "support/visual_studio.hpp"
#include "util/lists.hpp"

namespace cuready::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class DoctorOnWindows : public testing::Test {
 protected:
  DoctorOnWindows() {
    host.become_windows();
    install_windows_driver(host);
  }

  void make_healthy() {
    studio = install_visual_studio(host, {"17.11.35303.130", {"14.41.34120"}});
    toolkit = install_windows_cuda(host, "12.4.131", 1950);
    integrate(host, toolkit, studio + "/MSBuild/Microsoft/VC/v170/BuildCustomizations");
  }

  [[nodiscard]] Diagnosis diagnosis() const { return required(examine(host, request)); }
  [[nodiscard]] std::vector<std::string> problems() const {
    return problems_in(findings_of(diagnosis()));
  }
  [[nodiscard]] std::string words(std::string_view id) const {
    const auto findings = findings_of(diagnosis());
    const Finding* found = find_first(findings, [id](const Finding& one) { return one.id == id; });
    return found != nullptr ? words_of(*found) : "";
  }

  MemoryHost host;
  DoctorRequest request;
  std::string studio;
  std::string toolkit;
};

TEST_F(DoctorOnWindows, AHealthyMachineGetsNoWarning) {
  make_healthy();
  EXPECT_THAT(problems(), IsEmpty());
  EXPECT_EQ(describe(required(diagnosis().choice.toolchain)), "CUDA 12.4.131, MSVC 19.41, sm_75");
  EXPECT_EQ(text_of(diagnosis().inventory.driver.version), "551.61");
  EXPECT_THAT(words("cl-not-on-path"), HasSubstr("cuready exec"));
}

TEST_F(DoctorOnWindows, VisualStudio2019WithCuda100NeedsV141AndTheIntegration) {
  studio = install_visual_studio(host, {"16.11.34601.136", {"14.29.30133"}});
  toolkit = install_windows_cuda(host, "10.0.130", 1920);
  EXPECT_THAT(problems(), ElementsAre("msvc-too-new", "vs-integration-missing"));
  EXPECT_THAT(
      words("msvc-too-new"),
      HasSubstr(
          R"x(& "C:\Program Files (x86)\Microsoft Visual Studio\Installer\setup.exe" )x"
          R"x(modify --installPath "C:\Program Files (x86)\Microsoft Visual Studio\2019\Community" )x"
          "--add Microsoft.VisualStudio.Component.VC.v141.x86.x64"));

  integrate(host, toolkit, studio + "/MSBuild/Microsoft/VC/v160/BuildCustomizations");
  add_toolset(host, studio, "14.16.27023");
  EXPECT_THAT(problems(), IsEmpty());
  EXPECT_EQ(required(required(diagnosis().choice.toolchain).compiler.msvc).platform_toolset(),
            "v141");
  EXPECT_THAT(words("msvc-too-new"), HasSubstr("v141 (14.16), already installed"));

  host.add_file(studio + "/MSBuild/Microsoft/VC/v150/BuildCustomizations/masm.props");
  EXPECT_THAT(words("vs-integration-missing"), HasSubstr("v150/BuildCustomizations lacks"));
}

TEST_F(DoctorOnWindows, BothGatesRefuse1711WithCuda121) {
  install_visual_studio(host, {"17.11.35303.130", {"14.41.34120"}});
  install_windows_cuda(host, "12.1.105", 1940);
  const std::string said = words("msvc-too-new");
  EXPECT_THAT(said, HasSubstr("STL1002"));
  EXPECT_THAT(said, HasSubstr("--add Microsoft.VisualStudio.Component.VC.14.39.17.9.x86.x64"));
  EXPECT_THAT(said, HasSubstr("CUDA 12.4 or later"));
}

TEST_F(DoctorOnWindows, AnEditedHostConfigStillMeetsTheLibrarysGate) {
  install_visual_studio(host, {"17.11.35303.130", {"14.41.34120"}});
  install_windows_cuda(host, "12.1.105", 2000);
  EXPECT_EQ(problems().at(0), "msvc-stl-needs-newer-cuda");
  EXPECT_THAT(words("msvc-stl-needs-newer-cuda"), HasSubstr("VC.14.39.17.9"));
}

TEST_F(DoctorOnWindows, TheLastV142NeedsUpdate2OfCuda101) {
  install_visual_studio(host, {"16.11.1.1", {"14.29.30133"}});
  install_windows_cuda(host, "10.1.105", 1930);
  EXPECT_THAT(words("msvc-stl-needs-newer-cuda"), HasSubstr("10.1.243 or later"));
  install_windows_cuda(host, "10.1.243", 1930);
  EXPECT_TRUE(diagnosis().choice.toolchain);
}

TEST_F(DoctorOnWindows, TheInstallerIsAskedForWhatEachMachineLacks) {
  install_windows_cuda(host, "11.5.119", 1930);
  EXPECT_THAT(words("compiler-not-installed"),
              testing::AllOf(HasSubstr("winget install Microsoft.VisualStudio.2022.BuildTools"),
                             HasSubstr("VC.Tools.142"), Not(HasSubstr("toolchain install"))));
  install_visual_studio(host, {"16.11.1.1", {}, "Community", "C:/R&D $tools/it's"});
  EXPECT_THAT(
      words("compiler-not-installed"),
      testing::EndsWith(R"(--installPath 'C:\R&D $tools\it''s' --add )"
                        "Microsoft.VisualStudio.Workload.NativeDesktop --includeRecommended"));
  request.toolchain.compiler = CompilerId::parse("msvc-14.16");
  EXPECT_THAT(words("compiler-not-installed"), HasSubstr("VC.v141.x86.x64"));
  request.toolchain.compiler = CompilerId::parse("gcc-12");
  EXPECT_THAT(problems(), ElementsAre("windows-needs-msvc"));
}

TEST_F(DoctorOnWindows, ANewerToolkitBesideARefusingOneIsChosen) {
  make_healthy();
  install_windows_cuda(host, "12.1.105", 1940);
  EXPECT_EQ(required(diagnosis().choice.toolchain).toolkit.version.text(), "12.4.131");
  EXPECT_THAT(problems(), ElementsAre("nvcc-shadowed"));
  EXPECT_THAT(words("nvcc-shadowed"), Not(HasSubstr("eval")));
}

TEST_F(DoctorOnWindows, BuildToolsAndAHalfCopiedIntegrationCountToo) {
  make_healthy();
  const std::string tools =
      install_visual_studio(host, {"17.9.1.1", {"14.39.33519"}, "BuildTools"});
  install_visual_studio(host, {"16.11.1.1", {}});
  host.add_file(tools + "/MSBuild/Microsoft/VC/v170/BuildCustomizations/cuda 12.4.props");
  EXPECT_THAT(problems(), ElementsAre("vs-integration-missing"));
  EXPECT_THAT(words("vs-integration-missing"), HasSubstr("Build Tools 2022 17.9 lacks"));
  EXPECT_THAT(words("vs-integration-missing"), HasSubstr("lacks CUDA 12.4.targets, "));
}

TEST_F(DoctorOnWindows, AToolkitWithoutItsMsbuildFilesMustBeInstalledAgain) {
  install_visual_studio(host, {"17.11.1.1", {"14.41.34120"}});
  required(host.remove_tree(install_windows_cuda(host, "12.4.131", 1950) + "/extras"));
  EXPECT_THAT(words("vs-integration-missing"), HasSubstr("installer of CUDA 12.4 again"));
  EXPECT_THAT(words("vs-integration-missing"), Not(HasSubstr("--fix")));
}

TEST_F(DoctorOnWindows, JudgesTheCudaPathVariables) {
  const std::string older = install_windows_cuda(host, "11.8.89", 1940);
  make_healthy();
  host.machine.environment["CUDA_PATH_V9_0"] = R"(C:\gone)";
  host.machine.environment["CUDA_PATH_V12_4"] = host.machine.environment["CUDA_PATH"] = older;
  EXPECT_THAT(problems(), ElementsAre("toolkits-mixed", "msbuild-cannot-find-toolkit"));
  EXPECT_THAT(words("stale-cuda-path"), HasSubstr("CUDA_PATH_V9_0 names C:/gone"));
  EXPECT_THAT(words("toolkits-mixed"), HasSubstr("CUDA_PATH points at CUDA 11.8"));
  EXPECT_THAT(words("msbuild-cannot-find-toolkit"),
              HasSubstr(R"(setx CUDA_PATH_V12_4 "C:\Program)"));
}

TEST_F(DoctorOnWindows, SeesAMissingSdkAndA32BitPrompt) {
  make_healthy();
  required(host.remove_tree("C:/Program Files (x86)/Windows Kits"));
  host.machine.environment["PATH"] += ";" + studio + "/VC/Tools/MSVC/14.41.34120/bin/Hostx86/x86";
  host.machine.environment["VSCMD_ARG_TGT_ARCH"] = "x86";
  EXPECT_THAT(problems(), ElementsAre("windows-sdk-missing", "cl-targets-x86"));
  EXPECT_THAT(words("windows-sdk-missing"), HasSubstr("Windows11SDK"));
  EXPECT_EQ(words("cl-not-on-path"), "");
}

TEST_F(DoctorOnWindows, DriverFaultsGetNoAdviceForLinux) {
  make_healthy();
  break_driver(host, 999);
  EXPECT_THAT(problems(), ElementsAre("driver-failed"));
  EXPECT_THAT(words("driver-failed"), Not(HasSubstr("sudo")));
  host.driver_answer = {.out = "absent nvcuda.dll\n"};
  plug_windows_gpu(host, "1E07", "BasicDisplay", "10.0.22621.1");
  EXPECT_THAT(words("no-driver-present"), HasSubstr("Turing GPU"));
}

TEST_F(DoctorOnWindows, SeesACudnnOffPathAndAPyTorchWithoutCuda) {
  make_healthy();
  const std::string cudnn = "C:/Program Files/NVIDIA/CUDNN/v9.1";
  for (const std::string cuda : {"11.8", "12.4"}) {
    host.add_file(cudnn + "/bin/" + cuda + "/cudnn64_9.dll");
    host.add_file(cudnn + "/include/" + cuda + "/cudnn.h");
    host.add_file(
        cudnn + "/include/" + cuda + "/cudnn_version.h",
        "#define CUDNN_MAJOR 9\r\n#define CUDNN_MINOR 1\r\n#define CUDNN_PATCHLEVEL 0\r\n");
  }
  host.add_program("C:/venv/Scripts/python.exe", {});
  host.add_file("C:/venv/Lib/site-packages/torch/version.py",
                "__version__ = '2.4.0+cpu'\r\ncuda = None\r\n");
  host.machine.environment["PATH"] += R"(;C:\venv\Scripts)";
  EXPECT_THAT(problems(), ElementsAre("cuda-library-not-on-loader-path", "pytorch-cpu-only-build"));
  EXPECT_THAT(words("cuda-library-not-on-loader-path"),
              HasSubstr(R"(v9.1\bin\12.4;" + $env:PATH)"));
  EXPECT_EQ(text_of(diagnosis().inventory.cudnns.at(0).version), "9.1.0");
  host.machine.environment["PATH"] += ";" + cudnn + "/bin/12.4";
  EXPECT_THAT(problems(), ElementsAre("pytorch-cpu-only-build"));
}

TEST_F(DoctorOnWindows, PyTorchNeedsItsArchitecturesNamedWhereThereIsNoGpu) {
  make_healthy();
  host.add_program("C:/Python312/python.exe", {});
  host.add_file("C:/Python312/Lib/site-packages/torch/version.py",
                "__version__ = '2.4.0'\ncuda = '12.4'\n");
  host.machine.environment["PATH"] += R"(;C:\Python312)";
  EXPECT_EQ(words("pytorch-arch-list-no-gpu"), "");
  host.driver_answer = {.out = "absent nvcuda.dll\n"};
  EXPECT_THAT(words("pytorch-arch-list-no-gpu"), HasSubstr("no GPU is visible"));
  host.machine.environment["TORCH_CUDA_ARCH_LIST"] = "8.6";
  EXPECT_EQ(words("pytorch-arch-list-no-gpu"), "");
}

TEST_F(DoctorOnWindows, AProjectMayPinAnotherCudaOrLackALibrary) {
  make_healthy();
  host.add_file(toolkit + "/bin/cublas64_12.dll");
  host.add_file("C:/p/a.cu", "#include <cublas_v2.h>\r\n#include <cufft.h>\r\n");
  host.add_file("C:/p/p.vcxproj",
                "<CodeGeneration>compute_52,sm_52</CodeGeneration>\r\n"
                R"(<Import Project="$(VCTargetsPath)\BuildCustomizations\CUDA 10.1.props" />)");
  request.project = R"(C:\p)";
  EXPECT_THAT(problems(), ElementsAre("cuda-library-missing", "vcxproj-pins-other-cuda"));
  EXPECT_THAT(words("cuda-library-missing"), HasSubstr("cufft"));
  EXPECT_THAT(words("vcxproj-pins-other-cuda"), HasSubstr("to `CUDA 12.4`"));
}

TEST_F(DoctorOnWindows, ASnapshotGivesTheSameFindingsAndNoName) {
  install_visual_studio(host, {"16.11.34601.136", {"14.29.30133"}});
  install_windows_cuda(host, "10.0.130", 1920);
  host.machine.environment["PATH"] += R"(;C:\Users\Zoë Smith\bin;C:\Windows)";
  const Diagnosis live = diagnosis();
  host.add_file("saved.json", snapshot_of(host, live.inventory));
  EXPECT_THAT(required(host.contents("saved.json")), HasSubstr(R"(Users\\user2\\bin;C:\\Windows)"));
  request.snapshot = "saved.json";
  EXPECT_EQ(findings_of(diagnosis()), findings_of(live));
}

}  // namespace
}  // namespace cuready::test
