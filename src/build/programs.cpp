#include "build/programs.hpp"

#include "binaries/elf.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::build {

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

}  // namespace cuready::build
