#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

#include "host/local.hpp"
#include "remote/fetch.hpp"
#include "remote/sync.hpp"
#include "support/memory_console.hpp"
#include "support/required.hpp"
#include "support/sandbox.hpp"

namespace cuready::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// The project "p" in a sandbox, with a local sh as the target.
class Sending : public testing::Test {
 protected:
  void SetUp() override {
    local =
        host_at_home(box.path("bin") + ":" + variable(local_host().facts().environment, "PATH"));
    target = open_target();
    box.write("p/Makefile", "");
  }

  /// This machine, with that PATH, the sandbox's home, and cuready's folders in that.
  [[nodiscard]] std::unique_ptr<Host> host_at_home(const std::string& search_path) const {
    const Environment& usual = local_host().facts().environment;
    const auto set = [](const std::string& name, const std::string& value) {
      value.empty() ? unsetenv(name.c_str()) : setenv(name.c_str(), value.c_str(), 1);
    };
    const Environment own = {{"PATH", search_path},
                             {"HOME", box.path("home")},
                             {"CUREADY_HOME", box.path("home/cuready")},
                             {"XDG_CONFIG_HOME", ""},
                             {"GIT_CONFIG_GLOBAL", ""}};
    for (const auto& [name, value] : own) {
      set(name, value);
    }
    auto host = open_local_host();
    for (const auto& [name, value] : own) {
      set(name, variable(usual, name));
    }
    return host;
  }

  [[nodiscard]] std::unique_ptr<remote::ShellHost> open_target() {
    const remote::Transport transport{
        .command = {.words = {"sh"}, .environment = {{"CUREADY_HOME", box.path("target")}}}};
    return remote::open_shell_host(transport, local->facts().environment, console).value();
  }

  /// `named` are paths from the sandbox.
  [[nodiscard]] Result<remote::ProjectTree> tree(const std::string& project = "p",
                                                 std::vector<std::string> named = {},
                                                 const remote::TreeLimits& limits = {}) const {
    for (std::string& name : named) {
      name = box.path(name);
    }
    return remote::find_project_tree(
        *local, required(build::find_project(*local, box.path(project), {})), named, limits);
  }

  [[nodiscard]] remote::Mirror mirror() const {
    return {local->facts(), target->facts(), {.root = box.path("p")}};
  }

  remote::SyncResult sync() {
    return required(remote::sync_tree(*local, *target, console, required(tree()), mirror()));
  }

  /// As `run --fetch PATTERN` with a program that is `script`.
  remote::FetchResult run_and_fetch(const std::string& script, const std::string& pattern) {
    sync();
    const remote::FetchRequest request{.copy = mirror().folder(),
                                       .directory = box.path("p"),
                                       .directory_there = mirror().root(),
                                       .patterns = {pattern},
                                       .undo_root = box.path("p")};
    const remote::Manifest earlier = required(remote::list_matches(*target, request));
    there(script);
    return remote::fetch_results(*local, *target, request, earlier);
  }

  /// As `cuready fetch PATTERN`.
  remote::FetchResult fetch_any(const std::string& pattern) {
    return required(remote::fetch_from_all_copies(*local, *target, box.path("p"), pattern));
  }

  /// Each runs a script in that side's copy, and gives what it prints.
  std::string here(const std::string& script) const { return in(box.path("p"), script); }
  std::string there(const std::string& script) const { return in(mirror().root(), script); }

  std::string in(const std::string& directory, const std::string& script) const {
    const Outcome outcome = box.run({"sh", "-ec", "cd \"$0\"; " + script, directory});
    EXPECT_TRUE(outcome.succeeded()) << script << ": " << outcome.err;
    return outcome.out;
  }

  Sandbox box;
  MemoryConsole console;
  std::unique_ptr<Host> local;
  std::unique_ptr<remote::ShellHost> target;
};

}  // namespace cuready::test
