#pragma once

#include <optional>
#include <string>
#include <vector>

#include "build/product_watch.hpp"
#include "build/project.hpp"
#include "build/watched_runner.hpp"
#include "toolchain/prepare.hpp"

namespace cuready::build {

/// What sets a build for another machine apart, besides its environment.
struct CrossSettings {
  /// Tells its directories from those of other builds. Fit for a file's name.
  std::string name;
  std::string toolchain_file;
};

/// What every kind of build works with.
struct Session {
  Host& host;
  Console& console;
  const Project& project;
  const Preparation& preparation;
  const Toolchain& toolchain;
  const EnvironmentChanges& environment;
  /// This project's own directory in cuready's cache.
  std::string state_directory;
  /// Where the build tools' standard output goes.
  Channel out = Channel::out;
  /// Whether the caller will run what is built.
  bool needs_program = false;
  std::optional<CrossSettings> cross;
  /// What went wrong, or is worth knowing.
  std::vector<Finding> findings;
  /// A build that works apart from the sources sets this to where it does.
  std::string build_directory;
  /// What the build made.
  std::vector<Product> products;

  /// Changes whenever the toolchain would make other code from the same source.
  [[nodiscard]] std::string toolchain_key() const;
  /// A variable as the build's commands see it.
  [[nodiscard]] std::string variable(std::string_view name) const;

  /// Runs one step under the toolchain, by default in the project's root. A failure is explained
  /// in `findings`.
  bool step(Command command);
  /// The GPUs for which the products must have code.
  [[nodiscard]] WantedGpus gpus() const;
};

/// The programs that a build made, or nothing if it failed with findings that say why. An error
/// means that cuready itself could not go on.
using Built = Result<std::optional<std::vector<std::string>>>;

/// Runs the command, again if what it leaves is stale, and judges its products.
Built build_until_fresh(Session& session, ProductWatch& watch, const Command& command);
/// Adds the watch's verdict to the session.
Built conclude_build(Session& session, ProductWatch& watch, bool succeeded);

Built build_source(Session& session);
Built build_with_cmake(Session& session);
Built build_with_msbuild(Session& session);
/// Make, setup.py and a user's own command, which all build inside the project's tree.
Built build_in_tree(Session& session);

}  // namespace cuready::build
