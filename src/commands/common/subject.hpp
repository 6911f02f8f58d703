#pragma once

#include <optional>
#include <string>

#include "compat/causes.hpp"
#include "host/host.hpp"
#include "model/toolchain.hpp"
#include "output/report.hpp"

namespace cuready::cli {

/// What a command works on, in the words by which the commands that it suggests must name it.
struct Subject {
  /// "--on nano", or "" for this machine.
  std::string on;
  /// The project's directory, or "" for the current one.
  std::string project;
  /// What the options ask for. A later command finds cuready.toml by itself.
  ToolchainRequest toolchain;

  /// `directory` is as the user typed it, or absolute.
  void set_project(const HostFacts& local, const std::string& directory);
  /// `port` runs on this machine, and would not make a target's choice by itself.
  void adopt_targets_choice(const std::optional<Toolchain>& chosen);
  /// Those that are known of the values that compat/causes.hpp lists.
  [[nodiscard]] CauseValues values() const;
  /// "--on nano --cuda 12", or "".
  [[nodiscard]] std::string options() const;
};

/// `report` with fixes that name `subject`.
Report addressed_to(const Subject& subject, Report report);

}  // namespace cuready::cli
