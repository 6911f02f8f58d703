#include "commands/port/loop/dependency_lists.hpp"

#include <fmt/format.h>

#include "apply/overwrite.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::porting {

std::string without_prerequisite(std::string_view rules, const std::string& header) {
  const Regex empty_rule(fmt::format(R"(^\Q{}\E[ \t]*:[ \t]*\n?)", header));
  // A path that is alone on its line goes with the backslash that led to it.
  // In a log, the path follows the option that brought it in, and stays.
  const Regex word(
      fmt::format(R"((?<!-include)(?:[ \t]*\\\n[ \t]*|[ \t]+)\Q{}\E(?=[ \t]|\\?$))", header));
  return word.replace_all(empty_rule.replace_all(rules, ""), "");
}

Result<void> drop_prerequisite(Host& host, const std::string& root, const std::string& header,
                               std::chrono::nanoseconds since) {
  constexpr std::uint64_t largest_list = std::uint64_t{16} << 20U;
  const auto files = host.ask(ListTree{.root = root, .skipped = {".git"}, .limit = SIZE_MAX});
  for (const FileInfo& file : files.value_or(std::vector<FileInfo>())) {
    if (file.kind != FileKind::regular || file.is_link || file.size > largest_list ||
        (file.modified < since && path::extension(file.path) != ".d")) {
      continue;
    }
    const std::string text = host.ask(ReadFile{file.path}).value_or("");
    if (!contains(text, header) || text.find('\0') != std::string::npos) {
      continue;
    }
    if (const std::string rules = without_prerequisite(text, header); rules != text) {
      const auto written = deliver_file(host, {.path = file.path,
                                               .bytes = rules,
                                               .own_state = state_of(text),
                                               .on_conflict = OnConflict::write_beside});
      if (!written) {
        return failure(written.error());
      }
    }
  }
  return {};
}

}  // namespace cuready::porting
