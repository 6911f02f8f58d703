#pragma once

#include <string_view>
#include <vector>

#include "model/arch.hpp"
#include "project/build_files/build_index.hpp"

namespace cuready::project {

struct NamedArch {
  Arch arch;
  const BuildFile* file = nullptr;
  /// A view of the file's bytes, at the place that names it.
  std::string_view text;
};

/// The architectures that a project's build asks for, in whichever way.
struct BuildArchs {
  std::vector<NamedArch> named;
  /// Whether one is also built as PTX, or the GPU's own is detected.
  bool runs_on_later_gpus = false;
};

/// No conditional is evaluated, so the architectures of every branch count.
BuildArchs archs_of_build(const BuildIndex& index);

}  // namespace cuready::project
