#include "probe/cmake.hpp"

#include <algorithm>

#include "probe/places.hpp"
#include "util/text.hpp"

namespace cuready {

void examine_cmake(Survey& survey, const FileInfo& file, std::vector<CMakeProgram>& cmakes) {
  survey.ask(Command{.words = {file.path, "--version"}},
             [&cmakes, path = file.path](const Outcome& answer) {
               const auto version = Version::find_in(first_line(answer.out));
               if (version && std::ranges::count(cmakes, path, &CMakeProgram::path) == 0) {
                 cmakes.push_back({.path = path, .version = *version});
               }
             });
}

void probe_cmake(Survey& survey, std::vector<CMakeProgram>& cmakes) {
  const FileHandler examine = [&survey, &cmakes](const FileInfo& file) {
    examine_cmake(survey, file, cmakes);
  };
  find_named_program(survey, "cmake", examine);
  for_each_own_prefix(survey, [&survey, examine](const std::string& prefix) {
    survey.for_each({prefix, survey.facts().is_windows ? "Library/bin/cmake.exe" : "bin/cmake"},
                    examine);
  });
}

}  // namespace cuready
