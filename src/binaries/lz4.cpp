#include "binaries/lz4.hpp"

#include <algorithm>

#include "util/binary_record.hpp"

namespace cuready::inspect {
namespace {

/// A length of 15 goes on in the bytes that follow, until one is below 255.
std::size_t take_length(std::size_t length, const BinaryRecord& block, std::size_t& position) {
  for (bool goes_on = length == 15; goes_on;) {
    const std::size_t more = block.u8(position++);
    length += more;
    goes_on = more == 255;
  }
  return length;
}

}  // namespace

std::optional<std::string> unpack_lz4(std::string_view block, std::size_t size) {
  constexpr std::size_t shortest_match = 4;
  const BinaryRecord input(block);
  std::string out;
  for (std::size_t position = 0; position < block.size();) {
    const std::size_t token = input.u8(position++);
    const std::size_t literals = take_length(token >> 4U, input, position);
    out += input.bytes(position, std::min(literals, size - out.size()));
    position += literals;
    if (out.size() == size) {
      return out;
    }
    const std::size_t distance = input.u16(position);
    position += 2;
    if (distance == 0 || distance > out.size()) {
      return std::nullopt;
    }
    const std::size_t length = take_length(token & 15U, input, position) + shortest_match;
    const std::size_t end = std::min(out.size() + length, size);
    // A match may overlap its own output, so it is copied one period at a time.
    while (out.size() < end) {
      out.append(out, out.size() - distance, std::min(distance, end - out.size()));
    }
  }
  return out.size() == size ? std::optional(out) : std::nullopt;
}

}  // namespace cuready::inspect
