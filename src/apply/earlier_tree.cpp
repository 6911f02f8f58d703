#include "apply/earlier_tree.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "apply/files.hpp"
#include "apply/history.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"

namespace cuready {
namespace {

/// The ports of `directory`, of the folders above it and of those below it, newest first.
std::vector<JournalEntry> ports_around(const HostReader& host, const std::string& directory) {
  const History history = read_history(host);
  std::set<std::string> roots;
  for (std::string above = directory; roots.insert(above).second;) {
    above = path::parent(above);
  }
  for (const JournalEntry& entry : history.entries) {
    if (path::is_within(entry.root, directory) && host.ask(StatFile{entry.root})) {
      roots.insert(entry.root);
    }
  }
  std::vector<JournalEntry> ports;
  for (const std::string& root : roots) {
    append(ports, changes_at(host, history, root));
  }
  std::erase_if(ports, [](const JournalEntry& entry) { return entry.kind != ChangeKind::port; });
  std::ranges::sort(ports, std::greater{}, &JournalEntry::number);
  return ports;
}

}  // namespace

Result<std::optional<EarlierTree>> tree_before_port(const HostReader& host,
                                                    const std::string& directory) {
  EarlierTree tree;
  std::map<std::string, FileChange> files;
  const std::string top = real_path_of(host, directory);
  for (const JournalEntry& entry : ports_around(host, top)) {
    for (const JournalFile& file : entry.files) {
      if (!path::is_within(entry.path_of(file), top)) {
        continue;
      }
      const std::string name = path::relative_to(entry.path_of(file), top);
      const auto now = read_bytes(host, entry.path_of(file));
      if (!now) {
        return failure(now.error());
      }
      const auto original = saved_version(host, entry, file, file.states.front());
      if (!original) {
        return failure(original.error());
      }
      files[name] = FileChange{name, *now, *original, file.executable};
      tree.ported = host.ask(StatFile{entry.record_path()}).value_or(FileInfo()).modified;
    }
  }
  for (auto& file : files) {
    if (file.second.before != file.second.after) {
      tree.changes.push_back(std::move(file.second));
    }
  }
  return tree.changes.empty() ? std::nullopt : std::optional(std::move(tree));
}

}  // namespace cuready
