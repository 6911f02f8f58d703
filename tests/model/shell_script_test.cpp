#include "model/shell_script.hpp"

#include <gtest/gtest.h>

#include "support/required.hpp"
#include "support/sandbox.hpp"

namespace cuready {
namespace {

constexpr std::string_view awkward_directory =
    R"(/it's "a" $HOME $(touch ran) `touch ran` \ ! * %PATH% & ; ’ 目录)";

/// Runs what cuready writes in the real shell, where that is installed.
class RealShell : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    if (sandbox.run({GetParam(), "-c", "exit 0"}).ending == Ending::not_started) {
      GTEST_SKIP() << GetParam() << " is not installed";
    }
  }

  /// What a child of the shell sees after `script`.
  std::string value_after(const std::string& script, const std::string& name) {
    sandbox.write("script.ps1", script + "printenv " + name + "\n");
    const Outcome outcome = sandbox.run({GetParam(), "./script.ps1"});
    EXPECT_EQ(outcome.err, "");
    EXPECT_FALSE(sandbox.exists("ran"));
    return outcome.out;
  }

  test::Sandbox sandbox;
  Shell shell = test::required(parse_shell(GetParam()));
  std::string awkward{awkward_directory};
};

TEST_P(RealShell, KeepsAValueAsText) {
  for (const std::string name : {"CUDA_HOME", "CPATH"}) {
    const std::string value = awkward + ":/b\nc";
    EXPECT_EQ(value_after(test::required(shell_script(shell, {{name, value}})), name),
              value + "\n");
  }
}

TEST_P(RealShell, UnsetsAVariable) {
  sandbox.environment["CUDA_ROOT"] = "/old";
  EXPECT_EQ(value_after(test::required(shell_script(shell, {{"CUDA_ROOT", {}}})), "CUDA_ROOT"), "");
}

TEST_P(RealShell, LeadsAListOnceHoweverOftenItStarts) {
  const std::string script = startup_script(shell, {.leading = {{"CPATH", {awkward, "/b"}}}}, ':');
  sandbox.environment["CPATH"] = std::nullopt;
  EXPECT_EQ(value_after(script + script, "CPATH"), awkward + ":/b\n");
  sandbox.environment["CPATH"] = "/my dir";
  EXPECT_EQ(value_after(script + script, "CPATH"), awkward + ":/b:/my dir\n");
}

INSTANTIATE_TEST_SUITE_P(Each, RealShell, testing::Values("sh", "bash", "zsh", "fish", "pwsh"),
                         [](const auto& shell) { return std::string(shell.param); });

TEST(CmdScript, KeepsAValueAsText) {
  EXPECT_EQ(test::required(shell_script(
                Shell::cmd, {{"A", "C:/a & b/100%"}, {"B", R"(x"&y)"}, {"C", std::nullopt}})),
            "@set \"A=C:/a & b/100%%\"\r\n@set B=x^\"^&y\r\n@set \"C=\"\r\n");
  EXPECT_EQ(test::required(shell_script(Shell::cmd, {{"A", "目录"}})),
            "@chcp 65001 >nul\r\n@set \"A=目录\"\r\n");
  EXPECT_FALSE(shell_script(Shell::cmd, {{"A", "one\ntwo"}}));
}

}  // namespace
}  // namespace cuready
