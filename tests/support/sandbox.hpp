#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/host.hpp"
#include "host/scratch_directory.hpp"

namespace cuready::test {

/// This machine, for tests that read fixtures or run programs.
Host& local_host();
/// Throws if the file cannot be read.
std::string read_text(const std::string& path);

/// A real temporary directory in which the built cuready can be run. Its name holds a space and
/// Chinese characters unless `name` says otherwise, so that every test covers such paths.
class Sandbox {
 public:
  explicit Sandbox(std::string_view name = "沙箱 box");

  [[nodiscard]] std::string path(std::string_view relative = "") const;
  void write(std::string_view relative, std::string_view bytes) const;
  /// An executable shell script with this body.
  void write_script(std::string_view relative, std::string_view body) const;
  [[nodiscard]] std::string read(std::string_view relative) const;
  [[nodiscard]] bool exists(std::string_view relative) const;

  /// Runs a program here, with `environment`.
  [[nodiscard]] Outcome run(std::vector<std::string> words) const;
  [[nodiscard]] Outcome cuready(std::vector<std::string> arguments) const;

  /// Starts with HOME and CUREADY_HOME inside the sandbox.
  EnvironmentChanges environment;

 private:
  std::unique_ptr<ScratchDirectory> scratch_;
  std::string root_;
};

}  // namespace cuready::test
