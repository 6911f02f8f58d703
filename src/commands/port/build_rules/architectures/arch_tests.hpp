#pragma once

#include <string_view>
#include <vector>

#include "commands/port/build_rules/editing.hpp"

namespace cuready::port::build {

/// Edits by which the build makes the same choices once `variable` holds `value` in
/// place of `old`: in `ifeq ($(ARCH),35)`, and in the name that `$(FLAGS_$(ARCH))` computes.
///
/// A test of order, such as `-ge 35`, is left alone, since it has an answer for any GPU. So is the
/// whole variable if the build already makes a choice for `value`.
std::vector<Edit> keep_choices(const BuildIndex& index, const BuildFile& file,
                               std::string_view variable, std::string_view old,
                               std::string_view value);

}  // namespace cuready::port::build
