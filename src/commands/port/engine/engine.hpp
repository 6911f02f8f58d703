#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "commands/port/engine/rule.hpp"

namespace cuready::port {

struct EngineOptions {
  /// Leaves `review` changes unapplied; they are still listed.
  bool exact_only = false;
};

/// A change or a hazard, as told to the user.
struct Note {
  std::string rule;
  Grade grade = Grade::exact;
  bool applied = false;
  std::string path;
  /// From 1, in the tree as given and in the ported tree.
  std::size_t line = 0;
  std::size_t ported_line = 0;
  std::string message;

  auto operator<=>(const Note&) const = default;
};

struct ChangedFile {
  std::string path;
  /// Empty for a new file.
  std::optional<std::string> before;
  /// Empty for a removed file.
  std::optional<std::string> after;
};

struct PortOutcome {
  /// Ordered by path.
  std::vector<ChangedFile> files;
  /// Ordered by path and line.
  std::vector<Note> notes;
};

/// Runs the rules in passes until none proposes an edit. Of two changes that overlap, the earlier
/// rule's is applied and the other is asked for again in the next pass. A change that is still
/// proposed after the last pass is reported as `manual`.
PortOutcome run_rules(std::span<const PortRule> rules, const SourceTree& tree,
                      const PortTarget& target, std::span<const Diagnostic> diagnostics = {},
                      EngineOptions options = {});

/// Runs every source rule and every build rule.
PortOutcome port_tree(const SourceTree& tree, const PortTarget& target,
                      std::span<const Diagnostic> diagnostics = {}, EngineOptions options = {});

/// The tree after the outcome's changes.
SourceTree ported_tree(SourceTree tree, const PortOutcome& outcome);

}  // namespace cuready::port
