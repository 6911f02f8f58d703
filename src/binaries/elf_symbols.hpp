#pragma once

#include <functional>
#include <string_view>

#include "binaries/elf.hpp"

namespace cuready::inspect {

enum class SymbolUse : std::uint8_t { defined, required };

/// Calls `visit` for each dynamic symbol of an ELF file. A weak reference is left out, since the
/// file loads without it.
Result<void> for_each_dynamic_symbol(const SeekableBytes& bytes,
                                     const std::function<void(std::string_view, SymbolUse)>& visit);

}  // namespace cuready::inspect
