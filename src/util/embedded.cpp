#include "util/embedded.hpp"

#include <stdexcept>
#include <string>

#include "util/path.hpp"

namespace cuready {

std::vector<EmbeddedFile> embedded_files_under(std::string_view directory) {
  std::vector<EmbeddedFile> files;
  for (const EmbeddedFile& file : all_embedded_files()) {
    if (path::is_within(file.path, directory)) {
      files.push_back(file);
    }
  }
  return files;
}

std::optional<std::string_view> find_embedded_file(std::string_view path) {
  for (const EmbeddedFile& file : all_embedded_files()) {
    if (file.path == path) {
      return file.bytes;
    }
  }
  return std::nullopt;
}

std::string_view embedded_file(std::string_view path) {
  if (const auto bytes = find_embedded_file(path)) {
    return *bytes;
  }
  throw std::logic_error("no embedded file " + std::string(path));
}

}  // namespace cuready
