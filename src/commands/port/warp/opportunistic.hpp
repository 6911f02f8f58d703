#pragma once

#include <optional>

#include "commands/port/semantic/code_index.hpp"
#include "commands/port/warp/warp_mask.hpp"

namespace cuready::port {

/// A function that asks which lanes are present, and has one act for them all, is right for any
/// lanes that happen to enter it together: an aggregated atomic, or an allocator. For such a one,
/// this is the mask of those lanes, taken once at its start.
std::optional<WarpMask> mask_of_whoever_enters(const Definition& function, const CodeIndex& code);

/// The same, only if an earlier pass has declared it.
std::optional<WarpMask> declared_entry_mask(const Definition& function);

}  // namespace cuready::port
