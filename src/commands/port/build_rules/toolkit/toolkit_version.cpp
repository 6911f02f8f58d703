// A build that insists on another toolkit by its version number.

#include <fmt/format.h>

#include "commands/port/build_rules/rules.hpp"
#include "project/msbuild_pins.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

Changes repin_visual_studio(const BuildStatement& statement, const Version& cuda) {
  Changes changes;
  for (const project::MsbuildPin& pin : msbuild_pins_in(statement)) {
    const std::string wanted =
        fmt::format("{}{}{}", cuda.part(0), contains(pin.version, "_") ? '_' : '.', cuda.part(1));
    if (pin.version != wanted) {
      changes.push_back(
          change_at(*statement.file, pin.version, Grade::exact,
                    fmt::format("names CUDA {}; now CUDA {}", replace_all(pin.version, "_", "."),
                                cuda.release().text()),
                    {replace(*statement.file, pin.version, wanted)}));
    }
  }
  return changes;
}

Changes drop_exact(const BuildStatement& statement, const Version& cuda) {
  const auto& words = statement.words;
  const Word* exact = find_first(words, [](const Word& word) { return word.text == "EXACT"; });
  if (exact == nullptr || words.size() < 3 ||
      (words[0].text != "CUDA" && words[0].text != "CUDAToolkit")) {
    return {};
  }
  const auto pinned = Version::parse(words[1].text);
  if (!pinned || cuda.is_within(*pinned)) {
    return {};
  }
  return {change_at(*statement.file, exact->text, Grade::review,
                    fmt::format("takes CUDA {} alone; now that or later, assuming that nothing "
                                "built elsewhere needs that very version",
                                pinned->text()),
                    remove_words(*statement.file, std::vector{WordRun{exact, exact}}))};
}

}  // namespace

Changes toolkit_version(const RuleContext& context) {
  Changes changes;
  for (const BuildStatement* statement : context.build.active()) {
    if (statement->file->language() == SourceKind::vcxproj) {
      append(changes, repin_visual_studio(*statement, context.target.cuda));
    } else if (statement->command == "find_package") {
      append(changes, drop_exact(*statement, context.target.cuda));
    }
  }
  return changes;
}

}  // namespace cuready::port::build
