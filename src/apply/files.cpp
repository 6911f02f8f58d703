#include "apply/files.hpp"

#include <set>
#include <tuple>

#include "util/path.hpp"

namespace cuready {
namespace {

/// Host::write_file names its own drafts so too.
constexpr const char* draft_pattern = ".cuready-*.tmp";

/// Has `make` create a file beside `path`, and then gives it that name.
template <class Make>
Result<void> through_draft(Host& host, const std::string& path, const Make& make) {
  const std::string target = real_path_of(host, path);
  const std::string draft = path::join(path::parent(target), ".cuready-draft.tmp");
  auto done = host.make_directories(path::parent(target))
                  .and_then([&] { return host.remove(draft); })
                  .and_then([&] { return make(draft); })
                  .and_then([&] { return host.rename(draft, target); });
  // Renaming one name of a file to another of its names leaves both.
  std::ignore = host.remove(draft);
  return done;
}

}  // namespace

Result<FileBytes> read_bytes(const HostReader& host, const std::string& path) {
  auto bytes = host.ask(ReadFile{.path = path});
  if (!bytes && bytes.error().kind != ErrorKind::absent) {
    return failure(bytes.error());
  }
  return bytes ? FileBytes(std::move(*bytes)) : std::nullopt;
}

std::string real_path_of(const HostReader& host, const std::string& path) {
  if (const auto file = host.ask(StatFile{path})) {
    return file->real_path;
  }
  const std::string parent = path::parent(path);
  return parent == path ? path : path::join(real_path_of(host, parent), path::file_name(path));
}

Result<void> create_like(Host& host, const std::string& path, std::string_view bytes,
                         const Inode& model) {
  return through_draft(host, path, [&](const std::string& draft) {
    return host.write_file(draft, "")
        .and_then([&] { return copy_attributes(host, draft, model); })
        .and_then([&] { return host.write_file(draft, bytes); });
  });
}

Result<void> put_back(Host& host, const JournalEntry& entry, const JournalFile& file,
                      const FileBytes& bytes) {
  const std::string path = entry.path_of(file);
  if (!bytes) {
    return host.remove(file.through_link ? real_path_of(host, path) : path);
  }
  return file.inode && !host.ask(StatFile{path}) ? create_like(host, path, *bytes, *file.inode)
                                                 : host.write_file(path, *bytes, file.executable);
}

Result<void> replace_by_hard_link(Host& host, const std::string& path,
                                  const std::string& existing) {
  return through_draft(
      host, path, [&](const std::string& draft) { return make_hard_link(host, draft, existing); });
}

void remove_drafts(Host& host, const JournalEntry& entry) {
  std::set<std::string> folders;
  for (const JournalFile& file : entry.files) {
    folders.insert(path::parent(real_path_of(host, entry.path_of(file))));
  }
  for (const std::string& folder : folders) {
    for (const FileInfo& draft :
         host.ask(FindFiles{folder, draft_pattern}).value_or(std::vector<FileInfo>())) {
      std::ignore = host.remove(draft.path);
    }
  }
}

}  // namespace cuready
