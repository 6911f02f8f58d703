#include "util/fingerprint.hpp"

#include <fmt/format.h>

namespace cuready {

Fingerprint& Fingerprint::add(std::string_view bytes) {
  constexpr std::uint64_t prime = 0x100000001B3;
  for (const char c : bytes) {
    state_ = (state_ ^ static_cast<unsigned char>(c)) * prime;
  }
  // The length keeps ("ab", "c") apart from ("a", "bc").
  state_ = (state_ ^ bytes.size()) * prime;
  return *this;
}

std::string Fingerprint::text() const {
  return fmt::format("{:016x}", state_);
}

}  // namespace cuready
