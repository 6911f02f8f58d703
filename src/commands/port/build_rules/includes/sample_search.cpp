// CMake's search for a header of the CUDA samples, which fails although a shim stands in for it.

#include <fmt/format.h>

#include <algorithm>

#include "commands/port/build_rules/rules.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"

namespace cuready::port::build {
namespace {

bool is_sought_in_vain(const Word& word, const RuleContext& context) {
  static const Regex helper(R"((?:helper_(?:cuda|functions|timer|string|image|math)|cutil\w*)\.h)");
  return helper.match(word.text) && !context.code.includes(word.text) &&
         std::ranges::none_of(context.tree.files(), [&](const auto& entry) {
           return path::file_name(entry.first) == word.text;
         });
}

}  // namespace

Changes sample_search(const RuleContext& context) {
  Changes changes;
  for (const BuildStatement* search : context.build.active()) {
    if (search->command != "find_path") {
      continue;
    }
    const Word* header = find_first(
        search->words, [&](const Word& word) { return is_sought_in_vain(word, context); });
    if (header != nullptr) {
      const std::string setting =
          fmt::format("set({} ${{CMAKE_CURRENT_SOURCE_DIR}})", search->words.front().text);
      changes.push_back(change_at(
          *search->file, search->text, Grade::review,
          fmt::format("no file includes {} any more, and the toolkit has none; assumes that "
                      "nothing else is needed from its folder",
                      header->text),
          {replace(*search->file, search->text, setting)}));
    }
  }
  return changes;
}

}  // namespace cuready::port::build
