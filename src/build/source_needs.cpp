#include "build/source_needs.hpp"

#include <algorithm>
#include <set>

#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"
#include "util/toml.hpp"

namespace cuready::build {

std::vector<std::string> parse_dependencies(std::string_view rule) {
  // nvcc writes one file a line, and escapes only the spaces in its name.
  std::set<std::string> files;
  const std::size_t colon = rule.find(" : ");
  if (colon == std::string_view::npos) {
    return {};
  }
  for (std::string_view line : split_lines(rule.substr(colon + 3))) {
    if (line.ends_with('\\')) {
      line.remove_suffix(1);
    }
    if (!trim(line).empty()) {
      files.insert(replace_all(trim(line), "\\ ", " "));
    }
  }
  return {files.begin(), files.end()};
}

std::vector<std::string> flags_for_source(const std::vector<std::string>& headers,
                                          std::string_view text, bool on_windows) {
  std::set<std::string, std::less<>> names;
  for (const std::string& header : headers) {
    names.emplace(path::file_name(header));
  }
  const toml::table table = embedded_toml("data/source_flags.toml");
  std::vector<std::string> flags;
  for (const TomlView rule : toml_tables(table["rule"])) {
    const std::vector<std::string> wanted = toml_strings(rule["header"]);
    const std::string pattern = toml_string(rule["text"]);
    const auto is_included = [&](const std::string& name) { return names.contains(name); };
    if ((wanted.empty() || std::ranges::any_of(wanted, is_included)) &&
        (pattern.empty() || Regex(pattern).search(text))) {
      for (std::string& flag :
           toml_strings(rule[on_windows && rule["windows"] ? "windows" : "flags"])) {
        add_once(flags, std::move(flag));
      }
    }
  }
  return flags;
}

bool defines_main(std::string_view text) {
  static const Regex main_function(R"(\bmain\s*\()");
  return main_function.search(text).has_value();
}

}  // namespace cuready::build
