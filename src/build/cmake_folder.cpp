#include "build/cmake_folder.hpp"

#include <fmt/format.h>

#include <set>

#include "build/record.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"

namespace cuready::build {

Result<void> claim_cmake_folder(const HostReader& host, const std::string& directory) {
  const bool is_ours = host.ask(StatFile{.path = path::join(directory, record_name)}).has_value();
  const auto entries = host.ask(FindFiles{.directory = directory, .pattern = "*"});
  if (!is_ours && entries && !entries->empty()) {
    return failure(ErrorKind::failed,
                   fmt::format("{} holds files that cuready did not make; move them away, or name "
                               "the build command as [build] command in cuready.toml",
                               directory));
  }
  return {};
}

Result<void> clear_cmake_state(Host& host, const std::string& directory, const std::string& key) {
  // The stamp of a download stays, since a new download would replace the sources.
  static const Regex state(R"(\A(?:[^/]+/)*?(?:CMakeFiles(?=/)|CMakeCache\.txt\z|)"
                           R"([^/]+-stamp/[^/]+-(?:configure|build|install|done)\z))");
  std::set<std::string> places;
  const auto files = host.ask(ListTree{.root = directory, .skipped = {".git"}});
  for (const FileInfo& file : files.value_or(std::vector<FileInfo>())) {
    const std::string name = path::relative_to(file.path, directory);
    if (const auto match = state.search(name)) {
      places.insert(path::join(directory, (*match)[0]));
    }
  }
  for (const std::string& place : places) {
    if (auto removed = host.remove_tree(place); !removed) {
      return removed;
    }
  }
  const std::string ignore_file = directory + "/.gitignore";
  return save_record(host, directory, {.key = key}).and_then([&] {
    return host.ask(StatFile{ignore_file}) ? Result<void>() : host.write_file(ignore_file, "*\n");
  });
}

}  // namespace cuready::build
