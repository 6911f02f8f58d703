#include "support/locations.hpp"

#include "util/path.hpp"

namespace cuready::test {

std::string source_path(std::string_view relative) {
  return path::join(CUREADY_SOURCE_DIR, relative);
}

std::string built_path(std::string_view relative) {
  return path::join(CUREADY_BINARY_DIR, relative);
}

}  // namespace cuready::test
