#include "probe/cmake.hpp"

#include "probe/places.hpp"
#include "util/text.hpp"

namespace cuready {

void probe_cmake(Survey& survey, std::vector<CMakeProgram>& cmakes) {
  const FileHandler examine = [&survey, &cmakes](const FileInfo& file) {
    survey.ask(Command{.words = {file.path, "--version"}},
               [&cmakes, path = file.path](const Outcome& answer) {
                 if (const auto version = Version::find_in(first_line(answer.out))) {
                   cmakes.push_back({.path = path, .version = *version});
                 }
               });
  };
  find_named_program(survey, "cmake", examine);
  for_each_own_prefix(survey, [&survey, examine](const std::string& prefix) {
    survey.for_each({prefix, "bin/cmake"}, examine);
  });
}

}  // namespace cuready
