#include "toolchain/environment/wheels.hpp"

#include <algorithm>
#include <set>

#include "host/folders.hpp"
#include "toolchain/environment/entries.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"

namespace cuready {
namespace {

/// The name under which a build looks for the file, or "" if it is no math library's. The linker
/// wants libcublas.so, where a wheel has libcublas.so.12 alone.
std::string borrowed_name(const FileInfo& file) {
  static const Regex header(R"((?:cublas|cusparse|cusolver|curand|cufft|cudalibxt|nvrtc)\w*\.h)");
  static const Regex library(
      R"((lib(?:cublas|cusparse|cusolver|curand|cufft|nvrtc|nvJitLink)\w*\.so)(?:\.\d+)?)");
  const std::string_view name = path::file_name(file.path);
  if (const auto match = library.match(name)) {
    return "lib/" + std::string((*match)[1]);
  }
  return header.match(name) ? "include/" + std::string(name) : "";
}

}  // namespace

std::optional<std::string> borrow_from_wheels(Host& host, const Toolchain& toolchain) {
  if (toolchain.wheel_libraries.empty()) {
    return std::nullopt;
  }
  std::vector<FindFiles> searches = {{toolchain.toolkit.include_directory, "*.h"},
                                     {toolchain.toolkit.library_directory, "lib*.so"}};
  const std::size_t own_searches = searches.size();
  for (const std::string& libraries : toolchain.wheel_libraries) {
    searches.push_back({path::parent(libraries), "include/*.h"});
    searches.push_back({libraries, "lib*.so*"});
  }
  const auto listings = host.ask_each(searches);
  std::set<std::string> taken = {""};
  std::vector<ViewEntry> entries;
  for (std::size_t index = 0; index < listings.size(); ++index) {
    for (const FileInfo& file : listings[index].value_or(std::vector<FileInfo>())) {
      const auto [name, is_new] = taken.insert(borrowed_name(file));
      if (is_new && index >= own_searches) {
        entries.push_back({ViewEntry::Kind::link, *name, file.path});
      }
    }
  }
  if (entries.empty()) {
    return std::nullopt;
  }
  std::string root =
      path::join(folders_of(host.facts()).environments(), "wheels-" + fingerprint_of(entries));
  const auto exists = [&] { return host.ask(StatFile{root}).has_value(); };
  // Losing a race to another cuready is success: it wrote the same links.
  if (exists() || write_view(host, root, entries) || exists()) {
    return root;
  }
  return std::nullopt;
}

}  // namespace cuready
