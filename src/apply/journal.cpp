#include "apply/journal.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/folders.hpp"
#include "util/fingerprint.hpp"
#include "util/path.hpp"
#include "util/text.hpp"
#include "util/toml.hpp"

namespace cuready {
namespace {

constexpr int journal_version = 1;

std::string journal_root(const HostReader& host) {
  return folders_of(host.facts()).state + "/undo";
}

int entry_number(std::string_view directory) {
  return parse_integer(path::file_name(directory)).value_or(0);
}

/// TOML holds only UTF-8 and a path may be any bytes, so all but plain ASCII is written as %XX.
std::string quoted_bytes(std::string_view bytes) {
  std::string text;
  for (const char c : bytes) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '%';
    text += is_plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return toml_quote(text);
}

std::string unquoted_bytes(std::string_view text) {
  const auto pieces = split(text, '%');
  std::string bytes(pieces.front());
  for (const std::string_view piece : std::span(pieces).subspan(1)) {
    const std::string_view digits = piece.substr(0, 2);
    bytes += static_cast<char>(parse_integer(digits, 16).value_or('?'));
    bytes += piece.substr(digits.size());
  }
  return bytes;
}

std::string quoted_list(const std::vector<std::string>& items) {
  std::vector<std::string> quoted;
  std::ranges::transform(items, std::back_inserter(quoted), quoted_bytes);
  return "[" + join(quoted, ", ") + "]";
}

}  // namespace

std::string JournalEntry::old_bytes_path(std::size_t file) const {
  return fmt::format("{}/old/{}", directory, file);
}

std::string state_of(const std::optional<std::string>& bytes) {
  return bytes ? Fingerprint().add(*bytes).text() : "absent";
}

Result<std::vector<std::optional<std::string>>> read_current(
    const HostReader& host, const std::vector<std::string>& paths) {
  std::vector<ReadFile> reads;
  for (const std::string& path : paths) {
    reads.push_back({.path = path});
  }
  std::vector<std::optional<std::string>> contents;
  for (ReadFile::Answer& bytes : host.ask_each(reads)) {
    if (!bytes && bytes.error().kind != ErrorKind::absent) {
      return failure(bytes.error());
    }
    contents.push_back(bytes ? std::optional(std::move(*bytes)) : std::nullopt);
  }
  return contents;
}

Result<void> write_change(Host& host, const std::string& root, const FileChange& change) {
  const std::string path = path::join(root, change.path);
  return change.after ? host.write_file(path, *change.after, change.executable) : host.remove(path);
}

Result<std::unique_ptr<FileLock>> lock_journal(Host& host) {
  return host.lock(journal_root(host) + ".lock", Waiting::wait).map_error([](Error error) {
    error.message +=
        "; nothing was changed, because it could not have been undone. Set "
        "CUREADY_HOME to a writable directory";
    return error;
  });
}

std::vector<std::string> journal_directories(const HostReader& host) {
  std::vector<std::string> directories;
  const auto found = host.ask(FindFiles{journal_root(host), "*"});
  for (const FileInfo& entry : found.value_or(std::vector<FileInfo>())) {
    if (entry_number(entry.path) > 0) {
      directories.push_back(entry.path);
    }
  }
  std::ranges::sort(directories, {}, entry_number);
  return directories;
}

std::string next_journal_directory(const HostReader& host) {
  const auto directories = journal_directories(host);
  return fmt::format("{}/{}", journal_root(host),
                     directories.empty() ? 1 : entry_number(directories.back()) + 1);
}

Result<JournalEntry> read_journal_entry(const HostReader& host, const std::string& directory) {
  JournalEntry entry{.directory = directory};
  const auto table =
      host.ask(ReadFile{.path = entry.record_path()}).and_then([&](const auto& text) {
        return parse_toml(text, entry.record_path());
      });
  if (!table) {
    return failure(table.error());
  }
  const toml::table& record = *table;
  if (record["version"].value_or(0) != journal_version) {
    return failure(ErrorKind::unrecognised,
                   entry.record_path() + " is damaged, or was written by a newer cuready");
  }
  entry.summary = unquoted_bytes(toml_string(record["summary"]));
  entry.root = unquoted_bytes(toml_string(record["root"]));
  std::ranges::transform(toml_strings(record["made_directories"]),
                         std::back_inserter(entry.made_directories), unquoted_bytes);
  for (const TomlView file : toml_tables(record["file"])) {
    entry.files.push_back({.path = unquoted_bytes(toml_string(file["path"])),
                           .executable = file["executable"].value_or(false),
                           .states = toml_strings(file["states"])});
  }
  return entry;
}

Result<void> write_journal_entry(Host& host, const JournalEntry& entry) {
  std::string text = fmt::format("version = {}\nsummary = {}\nroot = {}\nmade_directories = {}\n",
                                 journal_version, quoted_bytes(entry.summary),
                                 quoted_bytes(entry.root), quoted_list(entry.made_directories));
  for (const JournalFile& file : entry.files) {
    text += fmt::format("\n[[file]]\npath = {}\nexecutable = {}\nstates = {}\n",
                        quoted_bytes(file.path), file.executable, quoted_list(file.states));
  }
  return host.write_file(entry.record_path(), text);
}

}  // namespace cuready
