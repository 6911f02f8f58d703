#pragma once

#include <optional>
#include <string_view>

#include "model/project_needs.hpp"
#include "project/source_tree.hpp"

// Code that loads cuDNN by its file's name when it runs.
namespace cuready::project {

/// Whether the file is in a language from which that is done, other than C and C++.
bool may_hold_bindings(std::string_view path);

struct BindingMention {
  CudnnBinding binding;
  /// The library's name, as a view of the file's bytes.
  std::string_view library;
};

/// A file that tries several major versions is tied to none. Windows's names are read only where
/// there is no other, since they often lag behind.
std::optional<BindingMention> cudnn_binding_in(const SourceFile& file);

}  // namespace cuready::project
