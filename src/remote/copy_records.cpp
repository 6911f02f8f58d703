#include "remote/copy_records.hpp"

#include <array>

#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::remote {

std::string CopyRecords::key_of(const FileInfo& file) const {
  return path::relative_to(file.path, folder.path);
}

std::vector<const Manifest::value_type*> CopyRecords::sent_as(const FileInfo& file) const {
  std::vector<const Manifest::value_type*> entries;
  std::string_view name = file.path;
  for (std::size_t slash = folder.path.size(); slash < name.size(); slash = name.find('/')) {
    name.remove_prefix(slash + 1);
    if (const auto entry = sent.find(name); entry != sent.end()) {
      entries.push_back(&*entry);
    }
  }
  return entries;
}

const Manifest::value_type* CopyRecords::unchanged_entry(const FileInfo& file) const {
  for (const auto* entry : sent_as(file)) {
    const TarKind kind = entry->second.kind;
    if (file.is_link ? kind == TarKind::link
                     : kind == TarKind::file && is_unchanged(file, entry->second)) {
      return entry;
    }
  }
  return nullptr;
}

bool CopyRecords::is_as_sent(const FileInfo& file) const {
  const auto* entry = unchanged_entry(file);
  return entry != nullptr && !entry->second.fetched;
}

bool CopyRecords::is_as_fetched(const FileInfo& file) const {
  if (const auto entry = fetched.find(key_of(file));
      entry != fetched.end() && is_unchanged(file, entry->second)) {
    return true;
  }
  const auto* entry = unchanged_entry(file);
  return entry != nullptr && entry->second.fetched;
}

CopyRecords read_copy_records(const HostReader& target, const CopyFolder& folder) {
  const auto texts = target.ask_each(
      std::vector<ReadFile>{{.path = folder.sent_record()}, {.path = folder.fetched_record()}});
  return {.folder = folder,
          .sent = parse_manifest(texts[0].value_or("")),
          .fetched = parse_manifest(texts[1].value_or(""))};
}

bool is_build_byproduct(std::string_view path) {
  static const Regex byproduct(
      R"(\.(?:o|o\.d|a|so(?:\.\d+)*|ptx|cubin|fatbin|pyc|ninja)\z|/CMakeFiles/|\.egg-info/)"
      R"(|/(?:CMakeCache\.txt|cmake_install\.cmake|CTestTestfile\.cmake|compile_commands\.json)"
      R"(|\.ninja_(?:deps|log)|cuready-build\.toml)\z)"
      R"(|/build[/-]cuready[^/]*/(?:.*/)?(?:Makefile|\.gitignore)\z)");
  return byproduct.search(path).has_value();
}

}  // namespace cuready::remote
