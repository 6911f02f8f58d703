// The commands of docs/visual-studio.md, whole, on a Windows in memory.

#include "support/visual_studio.hpp"

#include <gmock/gmock.h>

#include <map>

#include "cli/program.hpp"
#include "support/memory_console.hpp"
#include "support/required.hpp"
#include "util/zip.hpp"

namespace cuready::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class VisualStudioCommands : public testing::Test {
 protected:
  VisualStudioCommands() {
    host.become_windows();
    install_windows_driver(host);
    host.machine.working_directory = "C:/work";
    required(host.make_directories("C:/work"));
  }

  void lay_out_2019_with_cuda_10() {
    studio = install_visual_studio(host, {"16.11.34601.136", {"14.29.30133"}});
    folder = studio + "/MSBuild/Microsoft/VC/v160/BuildCustomizations";
    install_windows_cuda(host, "10.0.130", 1920);
  }

  Outcome cuready(const std::vector<std::string>& arguments) {
    MemoryConsole console;
    const int status = cli::run_program(arguments, host, console);
    return {.status = status, .out = console.out, .err = console.err};
  }

  [[nodiscard]] std::string text(const std::string& path) const {
    return host.contents(path).value_or("absent");
  }

  [[nodiscard]] std::map<std::string, std::string> unzipped(const std::string& path) const {
    const auto archive = required(host.open_seekable(path));
    std::map<std::string, std::string> files;
    for (const ZipMember& member : required(list_zip(*archive))) {
      files[member.name] =
          required(required(open_zip_member(*archive, member))->read_at(0, member.size));
    }
    return files;
  }

  MemoryHost host;
  std::string studio;
  std::string folder;
};

TEST_F(VisualStudioCommands, FixCopiesTheIntegrationAndUndoTakesItBack) {
  lay_out_2019_with_cuda_10();
  host.add_file(folder + "/CUDA 10.0.props", "edited by hand");
  EXPECT_EQ(cuready({"doctor", "--fix"}).status, 2);
  EXPECT_THAT(cuready({"doctor", "--fix", "--dry-run"}).out, HasSubstr("CUDA 10.0.targets"));
  EXPECT_EQ(text(folder + "/CUDA 10.0.targets"), "absent");

  const Outcome fixed = cuready({"doctor", "--fix", "--yes"});
  EXPECT_EQ(fixed.status, 1);
  EXPECT_THAT(fixed.out, HasSubstr("[msvc-too-new]"));
  EXPECT_THAT(fixed.out, Not(HasSubstr("[vs-integration-missing]")));
  EXPECT_EQ(text(folder + "/CUDA 10.0.targets"), "the bytes of CUDA 10.0.targets");
  EXPECT_THAT(cuready({"doctor", "--fix", "--yes"}).out, HasSubstr("nothing to change"));

  EXPECT_EQ(cuready({"undo"}).status, 0);
  EXPECT_EQ(text(folder + "/CUDA 10.0.targets"), "absent");
  EXPECT_EQ(text(folder + "/CUDA 10.0.props"), "edited by hand");
}

TEST_F(VisualStudioCommands, FixSaysWhenItNeedsAnAdministrator) {
  lay_out_2019_with_cuda_10();
  add_toolset(host, studio, "14.16.27023");
  host.info(folder).writable = false;
  const Outcome shown = cuready({"doctor", "--fix", "--dry-run"});
  EXPECT_EQ(shown.status, 0);
  EXPECT_THAT(shown.out, HasSubstr("[needs-administrator]"));
  const Outcome refused = cuready({"doctor", "--fix", "--yes", "--json"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.out, testing::ContainsRegex("\"needs_administrator\": ?true"));
  EXPECT_EQ(text(folder + "/CUDA 10.0.props"), "absent");
}

TEST_F(VisualStudioCommands, NewSaysWhichToolsetIsMissingAndThenUsesIt) {
  lay_out_2019_with_cuda_10();
  const Outcome early = cuready({"new", "early", "--ide", "visualstudio"});
  EXPECT_EQ(early.status, 0);
  EXPECT_THAT(early.out, HasSubstr("--add Microsoft.VisualStudio.Component.VC.v141.x86.x64"));
  EXPECT_THAT(text("early/early.vcxproj"), HasSubstr("<PlatformToolset>v141<"));

  add_toolset(host, studio, "14.16.27023");
  EXPECT_THAT(cuready({"new", "p", "--ide", "visualstudio"}).out, HasSubstr("v141 (14.16.27023)"));
  EXPECT_THAT(text("p/p.sln"), HasSubstr("# Visual Studio Version 16\r\n"));
  const std::string project = text("p/p.vcxproj");
  EXPECT_THAT(project, HasSubstr("<PlatformToolset>v141<"));
  EXPECT_THAT(project, HasSubstr(R"(GPU Computing Toolkit\CUDA\v10.0<)"));
  EXPECT_THAT(project, HasSubstr("compute_75,sm_75"));
  EXPECT_THAT(project, Not(HasSubstr("VCToolsVersion")));
}

TEST_F(VisualStudioCommands, NewNamesAMinorToolsetOfTheIdeAndNotOfTheBuildTools) {
  install_visual_studio(host, {"17.11.35303.130", {"14.41.34120", "14.38.33130"}});
  install_visual_studio(host, {"17.9.1.1", {"14.39.33519"}, "BuildTools"});
  install_windows_cuda(host, "12.1.105", 1940);
  ASSERT_EQ(cuready({"new", "p", "--ide", "visualstudio"}).status, 0);
  EXPECT_THAT(text("p/p.vcxproj"), HasSubstr("<PlatformToolset>v143<"));
  EXPECT_THAT(text("p/p.vcxproj"), HasSubstr("<VCToolsVersion>14.38.33130<"));
}

TEST_F(VisualStudioCommands, NewNamesTheVeryToolsetThatItSaysToAdd) {
  install_visual_studio(host, {"17.11.35303.130", {"14.41.34120"}});
  install_windows_cuda(host, "12.1.105", 1940);
  EXPECT_THAT(cuready({"new", "p", "--ide", "visualstudio"}).out, HasSubstr("VC.14.39.17.9"));
  EXPECT_THAT(text("p/p.vcxproj"), HasSubstr("<VCToolsVersion>14.39.33519<"));
}

TEST_F(VisualStudioCommands, NewUsesV140IfNothingElseFits) {
  studio = install_visual_studio(host, {"16.11.34601.136", {"14.29.30133"}});
  const std::string toolkit = install_windows_cuda(host, "10.0.130", 1920);
  host.add_file(toolkit + "/include/crt/host_config.h");
  host.add_file("C:/Program Files (x86)/Microsoft Visual Studio 14.0/VC/bin/amd64/cl.exe");
  ASSERT_EQ(cuready({"new", "p", "--ide", "visualstudio"}).status, 0);
  EXPECT_THAT(text("p/p.vcxproj"), HasSubstr("<PlatformToolset>v140<"));
  EXPECT_THAT(text("p/p.vcxproj"), Not(HasSubstr("VCToolsVersion")));
}

TEST_F(VisualStudioCommands, ATemplateGoesWhereDocumentsHasMovedAndNeverOverwrites) {
  lay_out_2019_with_cuda_10();
  host.add_registry_value(
      "HKCU/Software/Microsoft/Windows/CurrentVersion/Explorer/User Shell Folders", "Personal",
      R"(C:\OneDrive\文档)");
  const std::string zip =
      "C:/OneDrive/文档/Visual Studio 2019/Templates/ProjectTemplates/CUDA 10.0 hello.zip";
  ASSERT_EQ(cuready({"new", "--export-template"}).status, 0);
  EXPECT_THAT(unzipped(zip).at("CUDA-10-0-hello.vcxproj"), HasSubstr("<ProjectGuid>{$guid1$}<"));
  EXPECT_EQ(text("CMakeLists.txt"), "absent");
  EXPECT_THAT(cuready({"new", "--export-template"}).out, HasSubstr("kept"));

  const std::string first = text(zip);
  const Outcome other = cuready({"new", "--export-template", "--arch", "sm_61"});
  EXPECT_EQ(other.status, 2);
  EXPECT_THAT(other.err, HasSubstr("exists with other contents"));
  EXPECT_EQ(text(zip), first);

  EXPECT_EQ(cuready({"undo"}).status, 0);
  EXPECT_FALSE(host.ask(StatFile{"C:/OneDrive"}));
}

TEST_F(VisualStudioCommands, AProjectsOwnFilesBecomeATemplateWhateverTheirNames) {
  install_visual_studio(host, {"18.0.11205.157", {"14.50.35717"}});
  install_windows_cuda(host, "12.4.131", 1960);
  host.add_file("R&D 排序/a/k.cu", "first");
  host.add_file("R&D 排序/b/K.cu", "second");
  host.add_file("R&D 排序/核.cuh", "third");
  ASSERT_EQ(cuready({"new", "R&D 排序", "--export-template"}).status, 0);
  const auto files = unzipped(
      "C:/Users/tester/Documents/Visual Studio 18/Templates/ProjectTemplates/R&D 排序.zip");
  const std::string manifest = files.at("R-D.vstemplate");
  EXPECT_THAT(manifest, HasSubstr("<Name>R&#38;D 排序</Name>"));
  EXPECT_THAT(manifest, HasSubstr(R"(TargetFileName="b\K.cu">source1<)"));
  EXPECT_THAT(manifest, HasSubstr(R"(TargetFileName="核.cuh">source2<)"));
  EXPECT_EQ(files.at("k.cu") + files.at("source1") + files.at("source2"), "firstsecondthird");
  EXPECT_EQ(text("R&D 排序/src/main.cu"), "absent");
}

TEST_F(VisualStudioCommands, WithoutVisualStudioATemplateStaysHereOrGoesWhereItIsTold) {
  EXPECT_EQ(cuready({"new", "--export-template"}).status, 2);
  EXPECT_THAT(cuready({"new", "--export-template", "--template", "sort", "--cuda", "12.4"}).out,
              HasSubstr("copy the template"));
  EXPECT_TRUE(unzipped("CUDA 12.4 sort.zip").contains("sort_gpu.cu"));
  EXPECT_EQ(
      cuready({"new", "p", "--export-template", "--cuda", "12.4", "--template-folder", "t"}).status,
      0);
  EXPECT_TRUE(unzipped("t/p.zip").contains("main.cu"));
  EXPECT_EQ(cuready({"undo", "p"}).status, 0);
  EXPECT_EQ(text("t/p.zip"), "absent");
  EXPECT_THAT(
      cuready({"new", "q", "--export-template", "--template-folder", "CUDA 12.4 sort.zip"}).err,
      HasSubstr("is not a directory"));
  EXPECT_EQ(cuready({"new"}).status, 2);
  EXPECT_EQ(cuready({"new", "p", "--template-folder", "t"}).status, 2);
}

}  // namespace
}  // namespace cuready::test
