#include "commands/port/build_rules/includes/library_headers.hpp"

#include <algorithm>

#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"
#include "util/toml.hpp"

namespace cuready::port::build {

std::vector<std::string> library_headers_in(const SourceTree& tree, const std::string& copy,
                                            std::string_view library) {
  constexpr std::size_t notice_bytes = 2048;
  static const toml::table libraries = embedded_toml("data/port/library_headers.toml");
  std::vector<std::string> headers = toml_strings(libraries[library]["headers"]);
  append(headers, toml_strings(libraries[library]["dropped"]));
  const std::vector<std::string> folders = toml_strings(libraries[library]["folders"]);

  std::vector<std::string> files = tree.code_within(copy);
  std::erase_if(files, [&](const std::string& file) {
    const std::string name = path::relative_to(file, copy);
    if (has(headers, name.substr(0, name.size() - path::extension(name).size()))) {
      return false;
    }
    const std::string head = to_lower(tree.find(file)->bytes.substr(0, notice_bytes));
    return !contains(head, "nvidia corporation") ||
           std::ranges::none_of(
               folders, [&](const std::string& folder) { return path::is_within(name, folder); });
  });
  return files;
}

}  // namespace cuready::port::build
