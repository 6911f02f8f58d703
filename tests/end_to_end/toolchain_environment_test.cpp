#include "end_to_end/installer_sandbox.hpp"

namespace cuready::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// A project pinned to a private CUDA 12.9.
class PinnedProject : public InstallerSandbox {
 protected:
  void SetUp() override {
    ASSERT_EQ(install().status, 0);
    sandbox.write("cuready.toml", "[toolchain]\ncuda = \"12.9\" # ours\narch = [61, 75]\n");
  }

  /// What the real nvcc gets when a build runs `nvcc` with these arguments.
  [[nodiscard]] std::string nvcc_gets(const std::string& arguments) const {
    return sandbox.cuready({"exec", "--", "sh", "-c", "SHOW_ARGUMENTS=1 nvcc " + arguments}).out;
  }

  /// With cuready as $0.
  [[nodiscard]] Outcome shell(const std::string& script) const {
    return sandbox.run({"sh", "-c", script, built_path("cuready")});
  }
};

TEST_F(PinnedProject, ABareNvccGetsTheCompilerAndArchitectures) {
  EXPECT_THAT(nvcc_gets("a.cu"),
              testing::ContainsRegex("-ccbin .*g\\+\\+ .*code=sm_61 .*code=sm_75 .* a.cu"));
  EXPECT_THAT(nvcc_gets("-ptx a.cu"), testing::EndsWith("g++ -arch=sm_61 -ptx a.cu\n"));
}

TEST_F(PinnedProject, ABuildsOwnChoicesStand) {
  EXPECT_EQ(nvcc_gets("-ccbin=mine -arch sm_80 'a b.cu'"), "-ccbin=mine -arch sm_80 a b.cu\n");
}

TEST_F(PinnedProject, NativeMeansTheChosenArchitectures) {
  for (const char* arguments : {"-arch=native a.cu", "a.cu --gpu-architecture native"}) {
    EXPECT_EQ(nvcc_gets(arguments), nvcc_gets("a.cu"));
  }
}

TEST_F(PinnedProject, OnlyALinkWithCudaGetsTheRunPath) {
  const auto compiler_gets = [&](const std::string& arguments) {
    return sandbox.cuready({"exec", "--", "sh", "-c", "$CXX " + arguments}).out;
  };
  EXPECT_THAT(compiler_gets("a.o -lcudart"), HasSubstr("-rpath -Xlinker " + sandbox.path()));
  EXPECT_EQ(compiler_gets("a.o -lcurl"), "a.o -lcurl\n");
  EXPECT_EQ(compiler_gets("-lcudart -c a.cpp"), "-lcudart -c a.cpp\n");
}

TEST_F(PinnedProject, EnvChangesNothingTheSecondTime) {
  const Outcome outcome = shell(
      R"sh(first=$("$0" env) && eval "$first" && [ "$first" = "$("$0" env)" ] && nvcc --version)sh");
  EXPECT_THAT(outcome.out, HasSubstr("release 12.9")) << outcome.err;
}

TEST_F(PinnedProject, ExecPassesOnInputAndStatus) {
  EXPECT_EQ(shell(R"(echo typed | "$0" exec -- cat)").out, "typed\n");
  EXPECT_EQ(sandbox.cuready({"exec", "--", "sh", "-c", "exit 7"}).status, 7);
  EXPECT_EQ(sandbox.cuready({"exec", "--", "no-such-program"}).status, 127);
  EXPECT_EQ(sandbox.cuready({"exec"}).status, 2);
}

TEST_F(PinnedProject, JsonKeepsAChildOffStandardOutput) {
  const Outcome outcome = sandbox.cuready({"exec", "--json", "--", "sh", "-c", "echo child"});
  EXPECT_THAT(outcome.out, testing::StartsWith("{"));
  EXPECT_EQ(outcome.err, "child\n");
}

TEST_F(PinnedProject, EnvPrintsNothingToEvaluateWhenNothingFits) {
  const Outcome outcome = sandbox.cuready({"env", "--arch", "sm_35"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, "");
}

TEST_F(PinnedProject, PersistAsksFirst) {
  EXPECT_EQ(sandbox.cuready({"env", "--persist"}).status, 2);
  EXPECT_THAT(sandbox.cuready({"env", "--persist", "--dry-run"}).out, HasSubstr("CUDA_HOME="));
  EXPECT_FALSE(sandbox.exists("home/.bashrc"));
}

TEST_F(PinnedProject, PersistKeepsOneBlock) {
  sandbox.write("home/.bashrc", "alias l=ls\n");
  ASSERT_EQ(sandbox.cuready({"env", "--persist", "--yes", "--arch", "sm_90"}).status, 0);
  ASSERT_EQ(sandbox.cuready({"env", "--persist", "--yes"}).status, 0);
  EXPECT_THAT(sandbox.read("home/.bashrc"), testing::StartsWith("alias l=ls\n\n# >>> cuready"));
  EXPECT_THAT(sandbox.read("home/.bashrc"), Not(HasSubstr("sm_90")));
  EXPECT_THAT(shell(R"(. home/.bashrc && nvcc --version && "$0" env --persist)").out,
              testing::ContainsRegex("release 12.9.*already"));
}

TEST_F(PinnedProject, UndoTakesThePersistedBlockBack) {
  sandbox.write("home/.zshrc", "mine");
  ASSERT_EQ(sandbox.cuready({"env", "--shell", "zsh", "--persist", "--yes"}).status, 0);
  EXPECT_THAT(sandbox.read("home/.zshrc"), HasSubstr("CUDA_HOME"));
  EXPECT_EQ(sandbox.cuready({"undo", sandbox.path("home")}).status, 0);
  EXPECT_EQ(sandbox.read("home/.zshrc"), "mine");
}

TEST_F(PinnedProject, UsePinsWhatIsInstalledAndKeepsComments) {
  EXPECT_EQ(sandbox.cuready({"toolchain", "use", "12.4"}).status, 1);
  ASSERT_EQ(install({"--cuda", "12.4"}).status, 0);
  EXPECT_EQ(sandbox.cuready({"toolchain", "use", "cuda-12.4", "--dry-run"}).status, 0);
  EXPECT_THAT(sandbox.read("cuready.toml"), HasSubstr("12.9"));
  EXPECT_EQ(sandbox.cuready({"toolchain", "use", "cuda-12.4"}).status, 0);
  EXPECT_EQ(sandbox.read("cuready.toml"), "[toolchain]\ncuda = \"12.4\" # ours\narch = [61, 75]\n");
  EXPECT_THAT(sandbox.cuready({"exec", "--", "nvcc", "--version"}).out, HasSubstr("release 12.4"));
}

TEST_F(PinnedProject, AMistypedProjectFileGetsItsLineNumber) {
  sandbox.write("cuready.toml", "[toolchain]\n\ncuda = 12.9.\n");
  const Outcome outcome = sandbox.cuready({"toolchain", "use", "12.9"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("cuready.toml:3:"));
}

}  // namespace
}  // namespace cuready::test
