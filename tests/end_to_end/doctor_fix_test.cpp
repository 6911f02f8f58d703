#include <gmock/gmock.h>

#include "support/sandbox.hpp"

namespace cuready::test {
namespace {

using testing::HasSubstr;

TEST(DoctorFix, AsksFirstCuresNewShellsAndIsUndone) {
  Sandbox box;
  box.write_script("cuda/bin/nvcc", R"sh(case $* in
  *--version) echo 'release 12.4, V12.4.131' ;;
  -v*) printf '#$ _HERE_=%s\n#$ INCLUDES="-I%s/../include"\n' "${0%/*}" "${0%/*}" >&2 ;;
esac)sh");
  box.write("cuda/include/crt/host_config.h",
            "#if __GNUC__ > 99\n#error unsupported GNU version\n");
  box.write("cuda/include/crt/math_functions.h", "");
  box.write("cuda/lib64/libcudart.so", "");
  box.write("home/.bashrc", "# mine\n");
  box.write("project/notes", "");
  box.environment.insert(
      {{"CUDA_HOME", box.path("cuda")}, {"PATH", "/usr/bin:/bin"}, {"SHELL", "/bin/bash"}});
  const std::vector<std::string> new_shell = {"bash", "-c", ". \"$HOME/.bashrc\"; nvcc --version"};

  EXPECT_EQ(box.cuready({"doctor", "--fix"}).status, 2);
  EXPECT_THAT(box.cuready({"doctor", "--fix", "--dry-run"}).out, HasSubstr("This block goes in"));
  EXPECT_EQ(box.read("home/.bashrc"), "# mine\n");

  EXPECT_THAT(box.cuready({"doctor", "--fix", "--yes"}).out, HasSubstr("Wrote cuready's block"));
  EXPECT_THAT(box.run(new_shell).out, HasSubstr("V12.4.131"));

  EXPECT_THAT(box.cuready({"undo", "project"}).out, HasSubstr("nothing-to-undo"));
  EXPECT_EQ(box.cuready({"undo"}).status, 0);
  EXPECT_EQ(box.read("home/.bashrc"), "# mine\n");
}

}  // namespace
}  // namespace cuready::test
