#pragma once

#include <string>
#include <vector>

#include "compat/cross_choice.hpp"
#include "host/host.hpp"

// What a cross build made: judged for the board, then sent to it.
namespace cuready::cross {

/// The files that must travel together, by absolute path here.
struct Artifacts {
  /// Holds them all. They keep their places under it.
  std::string root;
  std::vector<std::string> programs;
  /// The project's own shared libraries, by the names that the programs load them under.
  std::vector<std::string> libraries;
  /// What `inspect` has against any of them on the board.
  std::vector<Finding> findings;
};

/// Gathers `programs` with the libraries under `build_root` that they need, and inspects each.
Result<Artifacts> inspect_artifacts(const HostReader& local, const std::string& build_root,
                                    const std::vector<std::string>& programs,
                                    const Inventory& board);

struct Deployment {
  /// By their paths on the board.
  std::vector<std::string> programs;
  std::vector<std::string> library_directories;
};

/// Puts the artifacts under `directory` on the board.
Result<Deployment> deploy(const HostReader& local, Host& board, const Artifacts& artifacts,
                          const std::string& directory);

}  // namespace cuready::cross
