#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/plan.hpp"

namespace cuready::verification {

enum class OldVersionKind : std::uint8_t { before_port, tree, program };

/// What a project is compared with, as values that can travel to another machine.
struct OldVersion {
  OldVersionKind kind = OldVersionKind::before_port;
  /// The absolute path of a tree or a program on the user's machine.
  std::string path;
  /// What turns the project into the old tree. Paths start from the project's root.
  std::vector<FileChange> changes;
  /// Sources that are newer than the port, and of which no earlier version was kept.
  std::vector<std::string> unknown_files;
  /// A program that is to run on another machine.
  std::optional<std::string> program_bytes;
};

}  // namespace cuready::verification
