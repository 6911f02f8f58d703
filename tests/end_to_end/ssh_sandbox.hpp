#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "support/locations.hpp"
#include "support/required.hpp"
#include "support/ssh_server.hpp"
#include "util/shell.hpp"
#include "util/text.hpp"

namespace cuready::test {

/// The built cuready in `box`, and a real sshd that it knows as the target "rig". Only a login
/// there sees the stand-ins for nvcc and the driver.
class OverSsh : public testing::Test {
 protected:
  void SetUp() override {
    if (const std::string obstacle = SshServer::obstacle(); !obstacle.empty()) {
      GTEST_SKIP() << obstacle;
    }
    server.emplace();
    // Of the stand-in driver's release, so that the pair draws no warning.
    const std::string nvcc = read_text(source_path("tests/end_to_end/fixtures/building/nvcc"));
    there().write_script("cuda/bin/nvcc", replace_all(nvcc, "12.9", "12.4"));
    there().write("cuda/include/cuda_runtime.h", "");
    there().write("cuda/lib64/libcudart.so", "");
    set_login("");
    box.environment["XDG_RUNTIME_DIR"] = there().path("run");
    ASSERT_EQ(
        box.cuready({"target", "add", "rig", "ssh://rig", "--ssh-config", server->config()}).status,
        0);
  }

  [[nodiscard]] const Sandbox& there() const { return server->files; }

  /// `code` runs at each login, after the stand-ins are in place.
  void set_login(const std::string& code) const {
    server->set_login_script("export PATH=/usr/bin:/bin CUDACXX=" + there().path("cuda/bin/nvcc") +
                             " LD_LIBRARY_PATH=" + shell_quote(built_path("tests/stand_ins")) +
                             "\n" + code);
  }

  /// Runs `command` with `--on rig` after its first word.
  [[nodiscard]] Outcome on_rig(std::vector<std::string> command) const {
    command.insert(command.begin() + 1, {"--on", "rig"});
    return box.cuready(std::move(command));
  }

  [[nodiscard]] nlohmann::json json_on_rig(std::vector<std::string> command) const {
    command.insert(command.begin() + 1, "--json");
    return nlohmann::json::parse(on_rig(std::move(command)).out);
  }

  Sandbox box;
  std::optional<SshServer> server;
};

}  // namespace cuready::test
