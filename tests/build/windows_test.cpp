// What the workflows do differently on Windows. tests/rigs/windows_*_test.sh run them there.

#include <gmock/gmock.h>

#include "build/invocation.hpp"
#include "build/source_needs.hpp"
#include "support/memory_host.hpp"
#include "support/required.hpp"
#include "toolchain/environment.hpp"
#include "toolchain/payload_commands.hpp"
#include "toolchain/persist_environment.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

using test::required;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;

/// In the stored form of version 1.
constexpr std::string_view msvc_listing = R"(cuready-msvc-environment-1
ComSpec=C:\Windows\system32\cmd.exe
INCLUDE=C:\VS\VC\Tools\MSVC\14.16.27023\include;C:\Kits\ucrt;
Path=C:\VS\VC\Tools\MSVC\14.16.27023\bin\HostX64\x64;C:\Windows\System32
VCToolsVersion=14.16.27023
__VSCMD_PREINIT_PATH=C:\Windows\System32
)";

/// ASCII as `cmd /u` writes it.
std::string in_utf16(std::string_view text) {
  std::string wide;
  for (const char letter : replace_all(text, "\n", "\r\n")) {
    wide += {letter, '\0'};
  }
  return wide;
}

class OnWindows : public testing::Test {
 protected:
  OnWindows() {
    host.become_windows();
    host.add_program("C:/Windows/System32/cmd.exe", [this](const Command&) { return vcvarsall; });
  }

  Environment entered() {
    return changed(host.machine.environment, required(toolchain_environment(host, toolchain)));
  }

  build::Project project_here(const std::string& path = ".") {
    return required(build::find_project(host, path, {}));
  }

  test::MemoryHost host;
  /// An odd number of plain bytes comes first, as from a program that the script runs.
  Outcome vcvarsall{.out =
                        "odd" + in_utf16("** Developer Command Prompt\n") + in_utf16(msvc_listing)};
  Toolchain toolchain{
      .toolkit = {.nvcc = "C:/CUDA/bin/nvcc.exe", .root = "C:/CUDA", .version = {13, 0, 88}},
      .compiler = {.path = "C:/VS/VC/Tools/MSVC/14.16.27023/bin/Hostx64/x64/cl.exe",
                   .id = {.family = CompilerFamily::msvc, .version = {19, 16}},
                   .msvc = MsvcToolset{.version = {14, 16, 27023},
                                       .installation = "C:/VS",
                                       .visual_studio = {16, 11}}},
      .archs = {{.number = 75}}};
};

TEST_F(OnWindows, TheEnvironmentHasTheToolkitAndTheChosenToolset) {
  const Environment environment = entered();
  EXPECT_EQ(environment.at("CUDA_PATH_V13_0"), R"(C:\CUDA)");
  EXPECT_EQ(environment.at("CUDACXX"), "C:/CUDA/bin/nvcc.exe");
  EXPECT_EQ(environment.at("VCToolsVersion"), "14.16.27023");
  EXPECT_EQ(environment.at("INCLUDE"), R"(C:\VS\VC\Tools\MSVC\14.16.27023\include;C:\Kits\ucrt)");
  EXPECT_EQ(environment.at("PATH"),
            R"(C:\CUDA\bin;C:\CUDA\bin\x64;C:\VS\VC\Tools\MSVC\14.16.27023\bin\HostX64\x64;)"
            R"(C:\Windows\system32;C:\Tools)");
  EXPECT_FALSE(environment.contains("__VSCMD_PREINIT_PATH"));
  EXPECT_THAT(host.commands().at(0).words.back(), HasSubstr("amd64 -vcvars_ver=14.16.27023"));
}

TEST_F(OnWindows, AnotherDeveloperPromptIsHiddenFromVcvarsall) {
  host.machine.environment.insert({{"VSCMD_VER", "17.0"}, {"INCLUDE", R"(C:\mine)"}});
  EXPECT_THAT(entered().at("INCLUDE"), testing::EndsWith(R"(ucrt;C:\mine)"));
  const Environment seen = changed(host.machine.environment, host.commands().at(0).environment);
  EXPECT_FALSE(seen.contains("VSCMD_VER") || seen.contains("INCLUDE"));
  EXPECT_TRUE(seen.contains("SYSTEMROOT"));
}

TEST_F(OnWindows, VcvarsallRunsAgainOnlyWhenAnSdkHasCome) {
  host.machine.environment = entered();
  EXPECT_EQ(entered(), host.machine.environment);
  EXPECT_EQ(host.commands().size(), 1);
  const auto cached =
      required(host.ask(FindFiles{"C:/Users/tester/AppData/Local/cuready/cache/msvc", "*"}));
  EXPECT_EQ(host.contents(cached.at(0).path), replace_all(msvc_listing, "\n", "\r\n"));
  host.add_file("C:/Program Files (x86)/Windows Kits/10/Include/10.0.22621.0/ucrt/stdio.h");
  entered();
  EXPECT_EQ(host.commands().size(), 2);
}

TEST_F(OnWindows, AFailureOfVcvarsallIsToldInItsOwnWords) {
  vcvarsall.out =
      in_utf16("[ERROR:vcvars.bat] Toolset not found.\ncuready-msvc-environment-1\nA=b\n");
  EXPECT_THAT(toolchain_environment(host, toolchain).error().message,
              HasSubstr("cannot set up MSVC 14.16.27023: [ERROR:vcvars.bat] Toolset not found."));
}

TEST_F(OnWindows, AClOutsideVisualStudioKeepsTheUsersEnvironment) {
  toolchain.compiler.msvc.reset();
  EXPECT_THAT(entered().at("PATH"), HasSubstr(R"(Hostx64\x64;C:\Windows)"));
  EXPECT_TRUE(host.commands().empty());
}

TEST_F(OnWindows, PayloadsAreBuiltInEachCompilersDialect) {
  const Payload payload{.name = "proof", .sources = {"proof/main.cpp"}};
  const auto by_cl = payload_steps(payload, payload_compiler(toolchain.compiler));
  EXPECT_THAT(by_cl.at(0).command.words, IsSupersetOf({"-std:c++14", "-EHsc", "-Fo0.obj"}));
  EXPECT_THAT(by_cl.at(1).command.words, IsSupersetOf({"0.obj", R"(-Feout\proof.exe)"}));
  const auto by_nvcc = payload_steps(payload, payload_compiler(toolchain));
  EXPECT_THAT(by_nvcc.at(0).command.words,
              IsSupersetOf({"--use-local-env", "-std=c++14", "-Xcompiler=-utf-8"}));
  EXPECT_EQ(by_nvcc.at(1).output, "out/proof.exe");
}

TEST_F(OnWindows, ASolutionOutranksAMakefileAndYieldsToCMake) {
  for (const char* name : {"Makefile", "app.sln", "app.vcxproj"}) {
    host.add_file(name);
  }
  EXPECT_EQ(project_here().file, "C:/Users/tester/app.sln");
  host.add_file("CMakeLists.txt");
  EXPECT_EQ(project_here().system, BuildSystem::cmake);
  EXPECT_EQ(project_here(R"(.\app.vcxproj)").system, BuildSystem::msbuild);
}

TEST_F(OnWindows, ALineInTheSettingsIsForCmd) {
  host.add_file("cuready.toml", "[build]\ncommand = 'a && b'\n[run]\ncommand = 'app 1'\n");
  const build::Project project = project_here();
  EXPECT_THAT(project.build_command, IsSupersetOf({"cmd.exe", "/c", "a && b"}));
  EXPECT_EQ(required(build::choose_invocation(host, project, {}, {"-x", "a&b"})).words.back(),
            R"(app 1 -x "a&b")");
}

TEST_F(OnWindows, AProgramIsNamedWithOrWithoutItsExtension) {
  const std::vector<std::string> programs = {"C:/p/app.exe", "C:/p/test.exe"};
  for (const char* word : {"app", "app.exe", R"(.\app)"}) {
    EXPECT_THAT(required(build::choose_invocation(host, {}, programs, {word})).words,
                ElementsAre("C:/p/app.exe"));
  }
}

TEST_F(OnWindows, LibrariesHaveTheirNamesThere) {
  EXPECT_THAT(build::flags_for_source({"nvml.h", "cufft.h"}, "#pragma omp for", true),
              ElementsAre("-lcufft", "-lnvml", "-Xcompiler=-openmp"));
}

TEST_F(OnWindows, TheProfileIsThatOfThePowerShellInUseWhereverDocumentsIs) {
  const auto profile = [&] {
    const Plan plan = required(persist_environment_plan(host, toolchain, std::nullopt));
    EXPECT_THAT(plan.changes.at(0).after.value(), HasSubstr(R"('C:\CUDA\bin;)"));
    return path::join(plan.root, plan.changes.at(0).path);
  };
  EXPECT_EQ(profile(), "C:/Users/tester/Documents/WindowsPowerShell/profile.ps1");
  host.add_registry_value(
      "HKCU/Software/Microsoft/Windows/CurrentVersion/Explorer/User Shell Folders", "Personal",
      R"(C:\Users\tester\OneDrive\文档)");
  host.machine.environment["PSMODULEPATH"] =
      R"(C:\Users\tester\OneDrive\文档\PowerShell\Modules;C:\x)";
  EXPECT_EQ(profile(), "C:/Users/tester/OneDrive/文档/PowerShell/profile.ps1");
}

}  // namespace
}  // namespace cuready
