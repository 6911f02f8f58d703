#include "apply/journal.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apply/files.hpp"
#include "host/folders.hpp"
#include "util/fingerprint.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

int entry_number(std::string_view directory) {
  return parse_integer(path::file_name(directory)).value_or(0);
}

}  // namespace

std::string state_of(const FileBytes& bytes) {
  return bytes ? Fingerprint().add(*bytes).text() : "absent";
}

int JournalEntry::number() const {
  return entry_number(directory);
}

std::string JournalEntry::path_of(const JournalFile& file) const {
  return path::join(root, file.path);
}

std::string JournalEntry::link_to_original(const JournalFile& file) const {
  return fmt::format("{}/link-{}", directory, Fingerprint().add(file.path).text());
}

std::string journal_folder(const HostFacts& facts) {
  return folders_of(facts).state + "/undo";
}

Result<std::unique_ptr<FileLock>> lock_journal(Host& host) {
  return host.lock(journal_folder(host.facts()) + ".lock", Waiting::wait)
      .map_error([](Error error) {
        error.message +=
            "; nothing was changed, because it could not have been undone. Set "
            "CUREADY_HOME to a writable directory";
        return error;
      });
}

std::vector<std::string> journal_directories(const HostReader& host) {
  std::vector<std::string> directories;
  const auto found = host.ask(FindFiles{journal_folder(host.facts()), "*"});
  for (const FileInfo& entry : found.value_or(std::vector<FileInfo>())) {
    if (entry_number(entry.path) > 0) {
      directories.push_back(entry.path);
    }
  }
  std::ranges::sort(directories, {}, entry_number);
  return directories;
}

Result<std::string> make_entry_directory(Host& host) {
  const auto directories = journal_directories(host);
  const std::int64_t last = directories.empty() ? 0 : entry_number(directories.back());
  const std::string directory = fmt::format("{}/{}", journal_folder(host.facts()), last + 1);
  // Only a unique directory is made private, as the saved bytes may need to be.
  return host.make_unique_directory(directory + ".")
      .and_then([&](const std::string& draft) { return host.rename(draft, directory); })
      .map([&] { return std::string(directory); });
}

Result<void> remove_entry(Host& host, const std::string& directory) {
  // The record goes first, so that it never names bytes that are not there.
  return host.remove(JournalEntry{.directory = directory}.record_path()).and_then([&] {
    return host.remove_tree(directory);
  });
}

Result<std::string> save_version(Host& host, const JournalEntry& entry, const FileBytes& bytes) {
  if (!bytes) {
    return "";
  }
  std::string name = "bytes/" + state_of(bytes);
  const std::string copy = path::join(entry.directory, name);
  if (host.ask(StatFile{copy})) {
    return name;
  }
  return host.write_file(copy, *bytes).map([&] { return std::string(name); });
}

Result<FileBytes> saved_version(const HostReader& host, const JournalEntry& entry,
                                const JournalFile& file, const std::string& state) {
  if (state == state_of(std::nullopt)) {
    return std::nullopt;
  }
  const std::string name = state == file.states.front() ? file.original : "bytes/" + state;
  auto bytes = read_bytes(host, path::join(entry.directory, name));
  if (!bytes || state_of(*bytes) != state) {
    return failure(ErrorKind::unreadable,
                   fmt::format("the saved copy of {} in {} is damaged; nothing was changed",
                               file.path, entry.directory));
  }
  return bytes;
}

}  // namespace cuready
