#pragma once

#include <string>

#include "build/build_project.hpp"
#include "remote/cross/deployment.hpp"
#include "remote/lease.hpp"

namespace cuready {

struct CrossBuild {
  /// It has succeeded only if its programs also passed inspection, and were sent.
  BuildResult result;
  build::Project project;
  Inventory board;
  /// Both "" if no toolchain fits.
  std::string toolchain_file;
  std::string sysroot;
  /// With the board's own CUDA libraries among its directories.
  cross::Deployment deployment;
  /// Keeps other commands from replacing what was sent while this one runs it.
  remote::FolderLease lease;
};

/// Builds on `local` against a copy of the board's files, inspects the programs, and sends them.
/// `target` is the board's name. As with build_project(), a build that fails is a result.
Result<CrossBuild> cross_build(Host& local, Host& board, Console& console,
                               const std::string& target, const BuildRequest& request);

}  // namespace cuready
