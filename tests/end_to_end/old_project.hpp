#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>

#include "support/locations.hpp"
#include "support/sandbox.hpp"

namespace cuready::test {

/// A sandbox whose folder p holds a small project from the days of Fermi, and a stand-in toolkit.
class OldProject : public testing::Test {
 protected:
  static constexpr std::string_view makefile = "app: main.cu\n\tnvcc -arch=sm_20 main.cu -o app\n";
  static constexpr std::string_view source = "int main() {\n  cudaThreadSynchronize();\n}\n";

  OldProject() {
    box.write_script("cuda/bin/nvcc", R"(case $* in
  --version) echo 'Cuda compilation tools, release 13.0, V13.0.88' ;;
  --list-gpu-code) printf 'sm_75\nsm_90\n' ;;
  -v*) exit 1 ;;
esac)");
    box.write("cuda/include/crt/host_config.h",
              "#if __GNUC__ > 99\n#error unsupported GNU version\n");
    box.write("cuda/include/crt/math_functions.h", "");
    box.write("cuda/include/cuda_runtime.h", "");
    box.write("cuda/lib64/libcudart.so", "");
    box.write("home/.bashrc", "# mine\n");
    box.write("tmp/.keep", "");
    box.environment["PATH"] = box.path("cuda/bin") + ":/usr/bin:/bin";
    box.environment["CUDACXX"] = box.path("cuda/bin/nvcc");
    box.environment["SHELL"] = "bash";
    box.environment["TMPDIR"] = box.path("tmp");
    add_project("p");
  }

  void add_project(const std::string& folder) const {
    box.write(folder + "/Makefile", makefile);
    box.write(folder + "/main.cu", source);
  }

  /// Runs a script until its first failure. In it `cuready` is the built program, and
  /// `port DIR ...` ports for sm_90.
  [[nodiscard]] Outcome script(const std::string& lines) const {
    const std::string start = R"(set -e; program=$0; cuready() { "$program" "$@"; }
      port() { cuready port "$1" --arch sm_90 "${@:2}"; }; )";
    return box.run({"bash", "-c", start + lines, built_path("cuready")});
  }

  /// The script's standard output. Its failure is the test's.
  std::string must(const std::string& lines) const {  // NOLINT(modernize-use-nodiscard)
    const Outcome outcome = script(lines);
    EXPECT_EQ(outcome.status, 0) << lines << "\n" << outcome.out << outcome.err;
    return outcome.out;
  }

  [[nodiscard]] bool is_ported(const std::string& folder) const {
    return box.read(folder + "/Makefile") != makefile;
  }

  Sandbox box;
};

}  // namespace cuready::test
