#include "logs/repeats.hpp"

#include <cstring>

namespace cuready::explain {
namespace {

constexpr unsigned slot_bits = 14;
constexpr std::uint64_t each_byte = 0x0101010101010101;

/// Makes the digits among eight bytes alike, by clearing the low half of each byte 0x3N.
std::uint64_t without_digits(std::uint64_t bytes) {
  const std::uint64_t high_halves = (bytes >> 4U & each_byte * 0x0F) ^ each_byte * 0x03;
  const std::uint64_t others = (high_halves + each_byte * 0x0F) >> 4U & each_byte;
  return bytes & (others * 0x0F | each_byte * 0xF0);
}

std::uint64_t mixed(std::uint64_t hash, std::uint64_t bytes) {
  const std::uint64_t product = (hash ^ without_digits(bytes)) * 0x9E3779B97F4A7C15;
  return product ^ product >> 32U;
}

std::uint64_t hash_without_digits(std::string_view line) {
  std::uint64_t hash = line.size();
  std::uint64_t bytes = 0;
  for (; line.size() >= sizeof bytes; line.remove_prefix(sizeof bytes)) {
    std::memcpy(&bytes, line.data(), sizeof bytes);
    hash = mixed(hash, bytes);
  }
  for (const char last : line) {
    bytes = bytes << 8U | static_cast<unsigned char>(last);
  }
  return mixed(hash, bytes);
}

}  // namespace

Repeats::Repeats() : slots_(std::size_t{1} << slot_bits) {}

bool Repeats::is_worn_out(std::string_view line) {
  const std::uint64_t hash = hash_without_digits(line);
  Slot& slot = slots_[hash >> (64 - slot_bits)];
  if (slot.hash != static_cast<std::uint32_t>(hash)) {
    slot = {.hash = static_cast<std::uint32_t>(hash), .count = 0};
  }
  if (slot.count == limit) {
    return true;
  }
  ++slot.count;
  return false;
}

}  // namespace cuready::explain
