#include "project/disk/rule_files.hpp"

#include <algorithm>

#include "util/encoding.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::project {

void RuleFiles::read(const HostReader& local, const std::string& file, const std::string& directory,
                     const std::string& spared) {
  const auto bytes = local.ask(ReadFile{.path = file});
  if (!bytes) {
    return;
  }
  // Git compares a pattern's bytes with a name's, while whoever saved it as UTF-16 meant its text.
  const std::string text = *bytes + "\n" + decode_text(*bytes);
  folds_case_ = local.facts().is_windows;
  IgnoreRules rules(folds_case_ ? to_lower(text) : text);
  if (!spared.empty() && path::is_within(spared, directory)) {
    rules.spare(name_under(directory, spared));
  }
  by_directory_.insert_or_assign(directory, std::move(rules));
}

std::optional<bool> RuleFiles::ignores(const FileInfo& file) const {
  for (std::string below = file.path; !by_directory_.empty() && below != path::parent(below);) {
    below = path::parent(below);
    if (const auto rules = by_directory_.find(below); rules != by_directory_.end()) {
      const auto verdict =
          rules->second.ignores(name_under(below, file.path), file.kind == FileKind::directory);
      if (verdict) {
        return verdict;
      }
    }
  }
  return std::nullopt;
}

bool RuleFiles::takes_back_within(const std::string& directory) const {
  return std::ranges::any_of(by_directory_, [&](const auto& rules) {
    return directory != rules.first && path::is_within(directory, rules.first) &&
           rules.second.takes_back_within(name_under(rules.first, directory));
  });
}

std::string RuleFiles::name_under(const std::string& directory, const std::string& file) const {
  const std::string name = path::relative_to(file, directory);
  return folds_case_ ? to_lower(name) : name;
}

}  // namespace cuready::project
