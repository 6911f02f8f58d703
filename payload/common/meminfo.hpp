#pragma once

#include <cstddef>
#include <istream>
#include <limits>
#include <string>

namespace payload {

/// What Linux can hand out without swapping, from the text of /proc/meminfo. 0 if it does not say.
inline std::size_t available_bytes(std::istream& meminfo) {
  std::string name;
  std::size_t kibibytes = 0;
  while (meminfo >> name >> kibibytes) {
    if (name == "MemAvailable:") {
      return kibibytes * 1024;
    }
    meminfo.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  }
  return 0;
}

}  // namespace payload
