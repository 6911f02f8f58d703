#include <gmock/gmock.h>

#include "probe/machine.hpp"
#include "probe/windows/instances.hpp"
#include "probe/windows/registry.hpp"
#include "support/required.hpp"
#include "support/visual_studio.hpp"

namespace cuready::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr const char* vswhere_path =
    "C:/Program Files (x86)/Microsoft Visual Studio/Installer/vswhere.exe";

class WindowsProbe : public testing::Test {
 protected:
  WindowsProbe() { host.become_windows(); }

  [[nodiscard]] std::vector<std::string> studios() const {
    std::vector<std::string> names;
    const WindowsSetup windows = required(probe_machine(host).windows);
    for (const VisualStudio& studio : windows.visual_studios) {
      names.push_back(describe(studio));
    }
    return names;
  }

  [[nodiscard]] std::vector<std::string> compilers() const {
    std::vector<std::string> names;
    for (const Compiler& compiler : probe_machine(host).compilers) {
      names.push_back(compiler.id.text() + (compiler.is_default ? "*" : ""));
    }
    return names;
  }

  void put_on_path(const std::string& directory) {
    host.machine.environment["PATH"] += ";" + directory;
  }

  MemoryHost host;
};

TEST_F(WindowsProbe, FindsEveryInstanceWithOrWithoutVswhere) {
  install_visual_studio(host,
                        {"16.11.34601.136", {"14.29.30133"}, "Professional", "C:/开发 工具/VS"});
  install_visual_studio(host, {"17.11.35303.130", {"14.41.34120"}, "BuildTools"});
  install_visual_studio(host, {"18.0.11205.157", {"14.50.35717"}});
  install_visual_studio(host, {"17.2.32630.192", {}, "TeamExplorer"});
  const auto all =
      ElementsAre("Visual Studio Community 2026 18.0", "Visual Studio Build Tools 2022 17.11",
                  "Visual Studio Professional 2019 16.11");
  EXPECT_THAT(studios(), all);

  host.add_program(vswhere_path, [](const Command&) { return Outcome{.out = "[{\"instal"}; });
  EXPECT_THAT(studios(), all);
  required(host.remove(vswhere_path));
  EXPECT_THAT(studios(), all);

  required(host.remove_tree("C:/ProgramData"));
  EXPECT_THAT(studios(),
              ElementsAre("Visual Studio Community 2026", "Visual Studio Build Tools 2022"));
}

TEST_F(WindowsProbe, PassesOverWhatAnUninstallOrAnUpdateLeft) {
  required(host.remove_tree(install_visual_studio(host, {"16.11.1.1", {"14.29.30133"}})));
  const std::string studio = install_visual_studio(host, {"17.11.1.1", {"14.41.34120"}});
  host.add_file(studio + "/VC/Tools/MSVC/14.38.33130/bin/Hostx64/x64/vctip.exe");
  EXPECT_THAT(studios(), ElementsAre("Visual Studio Community 2022 17.11"));
  EXPECT_THAT(compilers(), ElementsAre("msvc-19.41*"));
}

TEST_F(WindowsProbe, TheDefaultCompilerIsThePromptsAndElseTheNewestStudios) {
  const std::string studio =
      install_visual_studio(host, {"17.11.1.1", {"14.39.33519", "14.29.30133", "14.41.34120"}});
  EXPECT_THAT(compilers(), ElementsAre("msvc-19.29", "msvc-19.39*", "msvc-19.41"));
  put_on_path(studio + R"(\VC\Tools\MSVC\14.29.30133\bin\Hostx86\x86)");
  EXPECT_THAT(compilers(), ElementsAre("msvc-19.29*", "msvc-19.39", "msvc-19.41"));
}

TEST_F(WindowsProbe, AClOutsideVisualStudioIsKnownByItsBannerInAnyLanguage) {
  host.add_program("C:/msvc/bin/cl.exe", [](const Command&) {
    return Outcome{
        .err = "\xD3\xC3\xD3\xDA x64 \xB5\xC4 Microsoft (R) C/C++ 19.38.33135 \xB0\xE6\r\n"};
  });
  host.add_file("C:/Program Files (x86)/Microsoft Visual Studio 14.0/VC/bin/amd64/cl.exe");
  EXPECT_THAT(compilers(), ElementsAre("msvc-19.0*"));
  put_on_path(R"(C:\msvc\bin)");
  EXPECT_THAT(compilers(), ElementsAre("msvc-19.0", "msvc-19.38*"));
}

TEST_F(WindowsProbe, AnyOneSignLeadsToAToolkitAndAllOfThemToOne) {
  const Environment bare = host.machine.environment;
  const std::string root = install_windows_cuda(host, "12.1.105", 1940);
  const Toolkit toolkit = probe_machine(host).toolkits.at(0);
  EXPECT_EQ(probe_machine(host).toolkits.size(), 1U);
  EXPECT_EQ(toolkit.library_directory, root + "/lib/x64");
  EXPECT_EQ(toolkit.limits.header, root + "/include/crt/host_config.h");
  EXPECT_EQ(toolkit.limits.msvc_max, (Version{19, 39}));
  EXPECT_EQ(toolkit.msbuild_files.size(), 4U);

  host.machine.environment = bare;
  required(host.make_directories("C:/elsewhere"));
  required(host.rename(root, "C:/elsewhere/cuda"));
  EXPECT_THAT(probe_machine(host).toolkits, IsEmpty());
  host.machine.environment["CUDA_PATH_V12_1"] = R"(c:\elsewhere\cuda\)";
  EXPECT_EQ(probe_machine(host).toolkits.at(0).root, "C:/elsewhere/cuda");

  host.machine.environment = bare;
  host.add_registry_value("HKLM/SOFTWARE/NVIDIA Corporation/GPU Computing Toolkit/CUDA/v12.1",
                          "InstallDir", R"(C:\elsewhere\cuda)");
  EXPECT_EQ(probe_machine(host).toolkits.at(0).root, "C:/elsewhere/cuda");

  required(host.rename("C:/elsewhere/cuda", root));
  EXPECT_EQ(probe_machine(host).toolkits.at(0).root, root);
}

TEST_F(WindowsProbe, SeesACardWithNoDriverAndNotOneThatWasTakenOut) {
  host.add_registry_value("HKLM/SYSTEM/CurrentControlSet/Enum/PCI/VEN_10DE&DEV_1B80&REV_A1/4&1",
                          "ClassGUID", "{4d36e968-e325-11ce-bfc1-08002be10318}");
  EXPECT_FALSE(has_nvidia_gpu(probe_gpus(host)));
  plug_windows_gpu(host, "1E07", "BasicDisplay", "10.0.22621.1");
  const Inventory inventory = probe_gpus(host);
  ASSERT_EQ(inventory.pci_gpus.size(), 1U);
  EXPECT_EQ(inventory.pci_gpus[0].address, "0000:0a:00.0");
  EXPECT_EQ(inventory.driver.module_version, std::nullopt);
}

TEST_F(WindowsProbe, NamesWindows11ThoughTheRegistrySays10) {
  host.add_registry_value("HKLM/SOFTWARE/Microsoft/Windows NT/CurrentVersion", "ProductName",
                          "Windows 10 Pro");
  EXPECT_EQ(probe_gpus(host).system.name, "Windows 11 Pro");
  host.machine.kernel = "10.0.19045";
  EXPECT_EQ(probe_gpus(host).system.name, "Windows 10 Pro");
}

TEST(WindowsParsers, ADriversReleaseIsTheLastFiveDigits) {
  EXPECT_EQ(text_of(nvidia_driver_release("31.0.15.5161")), "551.61");
  EXPECT_EQ(text_of(nvidia_driver_release("32.0.16.102")), "601.02");
  EXPECT_EQ(nvidia_driver_release("551.61"), std::nullopt);
}

TEST(WindowsParsers, VswheresAnswerMayHoldAnything) {
  const auto studios =
      required(parse_instances("\xEF\xBB\xBF"
                               R"([7, null, {"installationPath": 3}, {"product": []},
      {"installationPath": "c:\\VS\\", "installationVersion": "17.4.1", "isComplete": false}])"));
  ASSERT_EQ(studios.size(), 1U);
  EXPECT_EQ(studios[0].root, "C:/VS");
  EXPECT_FALSE(studios[0].is_complete);
  EXPECT_EQ(parse_instances("Error 0x57: Unknown parameter: utf8"), std::nullopt);
}

}  // namespace
}  // namespace cuready::test
