#include "project/msbuild_pins.hpp"

#include "util/regex.hpp"

namespace cuready::project {

std::vector<MsbuildPin> msbuild_pins_in(const BuildStatement& statement) {
  static const Regex pin(R"((\bCUDA (?=\d+\.\d+\.(?:props|targets))|CUDA_PATH_V|\\CUDA\\v))"
                         R"((\d+[._]\d+))");
  std::vector<MsbuildPin> pins;
  if (statement.file->language() != SourceKind::vcxproj) {
    return pins;
  }
  for (const Word& word : statement.words) {
    for (const Match& match : pin.search_all(word.text)) {
      pins.push_back(
          {.version = match[2], .is_import = statement.command == "Import" && match[1] == "CUDA "});
    }
  }
  return pins;
}

}  // namespace cuready::project
