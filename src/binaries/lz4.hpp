#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cuready::inspect {

/// The first `size` bytes that a raw LZ4 block unpacks to. Nothing if it is damaged or too short.
std::optional<std::string> unpack_lz4(std::string_view block, std::size_t size);

}  // namespace cuready::inspect
