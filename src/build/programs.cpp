#include "build/programs.hpp"

#include <map>

#include "binaries/elf.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::build {

std::vector<FileInfo> list_executables(const HostReader& host, const std::string& root) {
  constexpr std::size_t largest_tree = 200'000;
  auto files = host.ask(ListTree{.root = root,
                                 .skipped = {".*", "CMakeFiles", "_deps", "node_modules",
                                             "site-packages", "__pycache__"},
                                 .limit = largest_tree})
                   .value_or(std::vector<FileInfo>());
  std::erase_if(files, [](const FileInfo& file) {
    return !file.executable || file.is_link || file.kind != FileKind::regular;
  });
  return files;
}

std::vector<std::string> programs_among(const HostReader& host,
                                        const std::vector<FileInfo>& files) {
  const auto is_program = [&](const FileInfo& file) {
    if (host.facts().is_windows) {
      return to_lower(path::extension(file.path)) == ".exe";
    }
    const auto layout = host.open_seekable(file.path).and_then(
        [](const auto& bytes) { return inspect::read_elf(*bytes); });
    return layout && layout->format == inspect::Format::elf_executable;
  };
  std::vector<std::string> programs;
  for (const FileInfo& file : files) {
    if (is_program(file)) {
      programs.push_back(file.path);
    }
  }
  return programs;
}

std::vector<std::string> programs_of_build(const HostReader& host, const std::string& root,
                                           const std::vector<FileInfo>& before,
                                           const std::vector<std::string>& earlier) {
  std::map<std::string, std::chrono::nanoseconds> times;
  for (const FileInfo& file : before) {
    times[file.path] = file.modified;
  }
  const std::vector<FileInfo> after = list_executables(host, root);
  std::vector<FileInfo> own = after;
  std::erase_if(own, [&](const FileInfo& file) {
    const auto known = times.find(file.path);
    return known != times.end() && known->second == file.modified && !has(earlier, file.path);
  });
  std::vector<std::string> programs = programs_among(host, own);
  return programs.empty() ? programs_among(host, after) : programs;
}

}  // namespace cuready::build
