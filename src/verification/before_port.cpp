#include "verification/before_port.hpp"

#include <algorithm>
#include <tuple>

#include "apply/earlier_tree.hpp"
#include "host/folders.hpp"
#include "project/disk/read_tree.hpp"
#include "util/fingerprint.hpp"
#include "util/path.hpp"

namespace cuready::verification {
namespace {

std::string real_root(const HostReader& host, const std::string& root) {
  return host.ask(StatFile{root}).value_or(FileInfo{.real_path = root}).real_path;
}

std::string kept_sources_of(const HostReader& host, const std::string& real) {
  return folders_of(host.facts()).cache + "/before-port/" + Fingerprint().add(real).text();
}

/// What was kept of `root`, by a port of it or of a folder above. They count only if they are of
/// the same moment as the journal's.
std::optional<project::SourceTree> kept_sources(const HostReader& host, const std::string& root,
                                                const EarlierTree& earlier) {
  const std::string real = real_root(host, root);
  for (std::string above = real; above != path::parent(above); above = path::parent(above)) {
    auto kept =
        project::read_project_tree(host, kept_sources_of(host, above) + real.substr(above.size()));
    const auto agrees = [&](const FileChange& change) {
      const project::SourceFile* file = kept->tree.find(change.path);
      return file == nullptr || file->bytes == change.after;
    };
    if (kept && !kept->tree.files().empty() && std::ranges::all_of(earlier.changes, agrees)) {
      return std::move(kept->tree);
    }
  }
  return std::nullopt;
}

bool is_changed_in(const OldVersion& old, const std::string& name) {
  return std::ranges::any_of(old.changes,
                             [&](const FileChange& change) { return change.path == name; });
}

void add_later_edits(const HostReader& host, const std::string& root,
                     const project::SourceTree& kept, OldVersion& old) {
  for (const auto& [name, file] : kept.files()) {
    const auto now = host.ask(ReadFile{path::join(root, name)});
    if (now != file.bytes && !is_changed_in(old, name)) {
      old.changes.push_back(
          {.path = name, .before = now ? std::optional(*now) : std::nullopt, .after = file.bytes});
    }
  }
}

void note_unknown_files(const HostReader& host, const std::string& root, const EarlierTree& earlier,
                        OldVersion& old) {
  const auto current = project::read_project_tree(host, root).value_or(project::ProjectFiles());
  for (const auto& [name, file] : current.tree.files()) {
    if (project::is_code(file.kind) && !is_changed_in(old, name) &&
        host.ask(StatFile{path::join(root, name)}).value_or(FileInfo()).modified > earlier.ported) {
      old.unknown_files.push_back(name);
    }
  }
}

}  // namespace

void keep_sources_before_port(Host& host, const std::string& root) {
  if (tree_before_port(host, root).value_or(std::nullopt)) {
    return;
  }
  const std::string folder = kept_sources_of(host, real_root(host, root));
  const std::string draft = folder + ".draft";
  const auto sources = project::read_project_tree(host, root);
  bool is_whole = sources && host.remove_tree(folder) && host.remove_tree(draft);
  for (const auto& [name, file] : is_whole ? sources->tree.files() : project::SourceTree::Files()) {
    is_whole = is_whole && host.write_file(path::join(draft, name), file.bytes);
  }
  std::ignore = is_whole ? host.rename(draft, folder) : host.remove_tree(draft);
}

Result<std::optional<OldVersion>> version_before_port(const HostReader& host,
                                                      const std::string& root) {
  return tree_before_port(host, root)
      .map([&](const std::optional<EarlierTree>& earlier) -> std::optional<OldVersion> {
        if (!earlier) {
          return std::nullopt;
        }
        OldVersion old{.changes = earlier->changes};
        if (const auto kept = kept_sources(host, root, *earlier)) {
          add_later_edits(host, root, *kept, old);
        } else {
          note_unknown_files(host, root, *earlier, old);
        }
        return old;
      });
}

}  // namespace cuready::verification
