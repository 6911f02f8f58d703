#include "model/driver.hpp"

#include <array>

namespace cuready {

std::string_view name_of(DriverState state) {
  constexpr std::array<std::string_view, 5> names = {"absent", "working", "failed", "hung",
                                                     "crashed"};
  return names.at(static_cast<std::size_t>(state));
}

}  // namespace cuready
