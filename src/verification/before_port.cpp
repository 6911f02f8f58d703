#include "verification/before_port.hpp"

#include <algorithm>
#include <tuple>

#include "apply/earlier_tree.hpp"
#include "host/folders.hpp"
#include "project/disk/read_tree.hpp"
#include "util/fingerprint.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::verification {
namespace {

std::string real_root(const HostReader& host, const std::string& root) {
  return host.ask(StatFile{root}).value_or(FileInfo{.real_path = root}).real_path;
}

std::string kept_sources_of(const HostReader& host, const std::string& real) {
  return folders_of(host.facts()).cache + "/before-port/" + Fingerprint().add(real).text();
}

/// Each file is its path, a NUL, its size, a NUL and its bytes.
std::string packed(const project::SourceTree& tree) {
  std::string bytes;
  for (const auto& [name, file] : tree.files()) {
    bytes += name + '\0' + std::to_string(file.bytes.size()) + '\0' + file.bytes;
  }
  return bytes;
}

/// The files whose paths start with `folder`, without that. There are none if `bytes` is damaged.
project::SourceTree unpacked(std::string_view bytes, std::string_view folder) {
  const auto take_field = [&bytes] {
    const std::string_view field = bytes.substr(0, bytes.find('\0'));
    bytes.remove_prefix(std::min(field.size() + 1, bytes.size()));
    return field;
  };
  project::SourceTree tree;
  while (!bytes.empty()) {
    const std::string_view name = take_field();
    const auto size = parse_integer<std::size_t>(take_field());
    if (!size || *size > bytes.size()) {
      return {};
    }
    if (name.starts_with(folder)) {
      tree.put(std::string(name.substr(folder.size())), std::string(bytes.substr(0, *size)));
    }
    bytes.remove_prefix(*size);
  }
  return tree;
}

/// What was kept of `root`, by a port of it or of a folder above. They count only if they are of
/// the same moment as the journal's.
std::optional<project::SourceTree> kept_sources(const HostReader& host, const std::string& root,
                                                const EarlierTree& earlier) {
  const std::string real = real_root(host, root);
  for (std::string above = real; above != path::parent(above); above = path::parent(above)) {
    const ReadFile question{kept_sources_of(host, above), std::uint64_t{2} << 30U};
    project::SourceTree kept = unpacked(host.ask(question).value_or(""),
                                        above == real ? "" : path::relative_to(real, above) + "/");
    const auto agrees = [&](const FileChange& change) {
      const project::SourceFile* file = kept.find(change.path);
      return file == nullptr || file->bytes == change.after;
    };
    if (!kept.files().empty() && std::ranges::all_of(earlier.changes, agrees)) {
      return kept;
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

std::optional<project::SourceTree> unported_sources(const HostReader& host,
                                                    const std::string& root) {
  if (tree_before_port(host, root).value_or(std::nullopt)) {
    return std::nullopt;
  }
  auto sources = project::read_project_tree(host, root);
  return sources ? std::optional(std::move(sources->tree)) : std::nullopt;
}

void keep_sources_before_port(Host& host, const std::string& root,
                              const project::SourceTree& sources) {
  std::ignore = host.write_file(kept_sources_of(host, real_root(host, root)), packed(sources));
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
