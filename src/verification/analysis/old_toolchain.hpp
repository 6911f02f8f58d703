#pragma once

#include <string>
#include <vector>

#include "compat/causes.hpp"
#include "model/inventory.hpp"
#include "model/toolchain.hpp"
#include "project/source_tree.hpp"

// Which toolkit, and which warp scheduling, suit a project's old code.
namespace cuready::verification {

struct OldCode {
  /// Those that its build files name.
  std::vector<Arch> archs;
  /// Whether it names a GPU before Volta, or names none and so gets an old toolkit's default.
  bool predates_volta = false;
  /// Whether it names such a GPU, and its threads share memory.
  bool may_need_lockstep = false;
  /// NVIDIA's libraries that it uses, as `toolchain install --with` calls them.
  std::vector<std::string> libraries;
};

OldCode examine_old_code(const project::SourceTree& sources);

/// The installed toolchains that may build it for the GPUs of `current`, the likeliest first.
std::vector<Toolchain> toolchains_for(const OldCode& code, const Inventory& inventory,
                                      const Toolchain& current);

bool has_old_scheduling(const OldCode& code, const Toolchain& toolchain);

/// `old_cuda` and `with`, for a fix that installs the toolkit which suits it. There are none if
/// nothing more can be installed.
CauseValues advice_on_old_toolkit(const OldCode& code, const Inventory& inventory);

}  // namespace cuready::verification
