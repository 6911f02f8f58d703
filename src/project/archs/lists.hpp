#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/arch.hpp"
#include "project/build_files/build_file.hpp"

// Architectures that are kept apart from nvcc's options: ARCH = 35, SMS = 30 35 50,
// CMAKE_CUDA_ARCHITECTURES, TORCH_CUDA_ARCH_LIST="3.5;5.0+PTX".
namespace cuready::project {

struct ListedArch {
  const Word* word = nullptr;
  /// All of the word, but for a `-DNAME=` before it.
  std::string_view text;
  /// "sm_", "compute_" or nothing.
  std::string_view prefix;
  Arch arch;
};

/// The architectures that one statement gives to one variable.
struct ArchList {
  const BuildStatement* statement = nullptr;
  std::string_view variable;
  /// Never empty.
  std::vector<ListedArch> entries;
};

/// The statement's value, if it has the form of architectures. Other numbers may have that form
/// too: they are architectures if they are marked as such, or settings_used_as_archs() has them.
std::optional<ArchList> arch_list_in(const BuildStatement& statement);

/// Whether the variable's name, or an `sm_` before the numbers, says what they are.
bool is_marked_as_archs(const ArchList& list);

}  // namespace cuready::project
