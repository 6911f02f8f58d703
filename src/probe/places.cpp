#include "probe/places.hpp"

#include <memory>

#include "host/conventions.hpp"
#include "host/folders.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {

std::vector<std::string> program_directories(const HostFacts& facts) {
  static const Regex windows_drive(R"(^/mnt/[a-z]/)");
  const bool is_wsl = contains(to_lower(facts.kernel), "microsoft");
  auto directories = path_list_variable(facts, "PATH");
  std::erase_if(directories, [&](const std::string& directory) {
    return !path::is_absolute(directory) || (is_wsl && windows_drive.search(directory));
  });
  return directories;
}

void for_each_program(Survey& survey, const std::string& pattern, const FileHandler& handler) {
  const std::string file_pattern =
      pattern.ends_with(".exe") ? pattern : program_file(survey.facts(), pattern);
  for (const std::string& directory : program_directories(survey.facts())) {
    survey.for_each({directory, file_pattern}, [handler](const FileInfo& file) {
      if (file.executable) {
        handler(file);
      }
    });
  }
}

void find_named_program(Survey& survey, const std::string& name, const FileHandler& handler) {
  if (contains(portable_path(survey.facts(), name), "/")) {
    survey.ask(StatFile{absolute_path(survey.facts(), name)},
               [handler](const StatFile::Answer& file) {
                 if (file && file->kind == FileKind::regular) {
                   handler(*file);
                 }
               });
  } else if (!name.empty()) {
    for_each_program(survey, name, [handler, seen = std::make_shared<bool>()](const auto& file) {
      if (!std::exchange(*seen, true)) {
        handler(file);
      }
    });
  }
}

bool is_own_wrapper(const HostFacts& facts, const std::string& path) {
  // The data folder may be reached through a link, so its name alone is compared.
  const std::string folder = folders_of(facts).environments();
  return path::is_within(path, folder) ||
         contains(path, "/" + std::string(path::file_name(folder)) + "/cuda-");
}

void for_each_own_prefix(Survey& survey, const PrefixHandler& handler) {
  survey.for_each(
      {folders_of(survey.facts()).toolchains(), "*/" + std::string(toolchain_record_name)},
      [handler](const FileInfo& record) { handler(path::parent(record.path)); });
}

}  // namespace cuready
