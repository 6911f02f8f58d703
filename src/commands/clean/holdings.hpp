#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/host.hpp"
#include "remote/copies.hpp"

// What cuready's own folders hold on one machine.
namespace cuready::clean {

enum class HoldingKind : std::uint8_t {
  /// It is made again when it is needed.
  cache,
  /// A killed command left it.
  leftover,
  /// What `build` keeps of one project outside that project.
  build,
  journal,
  /// Projects' sources as they were before a port, which `verify` compares with.
  sources,
  /// The copy of a project that another machine sent.
  copy,
  /// The user's files that were moved out of a removed toolchain.
  kept,
  /// `toolchain remove` deals with these.
  toolchains,
};

enum class Disposal : std::uint8_t {
  /// Nothing is lost with it.
  safe,
  /// It goes only if the user agrees.
  ask,
  in_use,
  /// `clean` only shows it.
  never,
};

struct Holding {
  HoldingKind kind = HoldingKind::cache;
  Disposal disposal = Disposal::safe;
  std::string path;
  std::uint64_t bytes = 0;
  /// The project that it belongs to, if that is known.
  std::string project;
  /// For a journal, the summary of its change.
  std::string change;
  /// The files in it that may be the user's results, by absolute path.
  std::vector<std::string> results;
  bool removed = false;
};

std::vector<Holding> find_holdings(Host& host);

/// It fails on one that has come into use, or is no longer what was found.
Result<void> remove_holding(Host& host, const Holding& holding);

}  // namespace cuready::clean
