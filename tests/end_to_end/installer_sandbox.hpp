#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "support/locations.hpp"
#include "support/required.hpp"
#include "support/sandbox.hpp"

namespace cuready::test {

/// A sandbox whose PATH holds the stand-ins of fixtures/installers, a g++ 12 among them, and the
/// few tools that they need.
class InstallerSandbox : public testing::Test {
 protected:
  InstallerSandbox() {
    const std::string stand_ins = source_path("tests/end_to_end/fixtures/installers");
    sandbox.write("bin/gcc-release", "12\n");
    sandbox.write("home/.keep", "");
    for (const std::string name : {"micromamba", "python3", "g++"}) {
      link_program(name, stand_ins + "/" + name);
    }
    for (const std::string name :
         {"sh", "cat", "chmod", "cp", "mkdir", "sleep", "touch", "uname"}) {
      link_program(name, "/bin/" + name);
    }
    sandbox.environment["STAND_INS"] = stand_ins;
    sandbox.environment["PATH"] = sandbox.path("bin");
    for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CUDAHOSTCXX", "NVCC_CCBIN", "CONDA_EXE",
                             "MAMBA_EXE", "SHELL", "ZDOTDIR", "XDG_CONFIG_HOME"}) {
      sandbox.environment[name] = std::nullopt;
    }
  }

  void link_program(const std::string& name, const std::string& target) const {
    required(local_host().make_link(sandbox.path("bin/" + name), target));
  }

  void remove_program(const std::string& name) const {
    required(local_host().remove(sandbox.path("bin/" + name)));
  }

  /// With an architecture, so that this machine's GPU does not decide.
  [[nodiscard]] Outcome install(std::vector<std::string> options = {"--cuda", "12.9"}) const {
    options.insert(options.begin(), {"toolchain", "install", "--arch", "sm_75"});
    return sandbox.cuready(std::move(options));
  }

  [[nodiscard]] bool has_part(const std::string& name) const {
    return sandbox.exists("home/cuready/toolchains/" + name);
  }

  Sandbox sandbox;
};

}  // namespace cuready::test
