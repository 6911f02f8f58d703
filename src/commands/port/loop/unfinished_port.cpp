#include "commands/port/loop/unfinished_port.hpp"

#include <fmt/format.h>

#include <ranges>

#include "apply/journal.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"
#include "util/toml.hpp"

namespace cuready::porting {
namespace {

constexpr int unfinished_version = 1;

std::string unfinished_path(const std::string& journal) {
  return journal + "/unfinished-port.toml";
}

std::optional<JournalEntry> last_entry_at(const HostReader& host, const std::string& root) {
  const auto folder = host.ask(StatFile{root});
  const std::vector<std::string> directories = journal_directories(host);
  for (const std::string& directory : std::views::reverse(directories)) {
    const auto entry = read_journal_entry(host, directory);
    if (entry && folder && entry->root == folder->real_path) {
      return *entry;
    }
  }
  return std::nullopt;
}

std::optional<std::vector<port::Note>> read_notes(const HostReader& host, const std::string& path) {
  const auto parsed = host.ask(ReadFile{path}).and_then([&](const std::string& text) {
    return parse_toml(text, path);
  });
  if (!parsed || (*parsed)["version"].value_or(0) != unfinished_version) {
    return std::nullopt;
  }
  std::vector<port::Note> notes;
  for (const TomlView edit : toml_tables((*parsed)["edit"])) {
    const bool is_exact = toml_string(edit["grade"]) == port::grade_name(port::Grade::exact);
    notes.push_back({.rule = toml_string(edit["rule"]),
                     .grade = is_exact ? port::Grade::exact : port::Grade::review,
                     .applied = true,
                     .path = toml_string(edit["path"]),
                     .line = edit["line"].value_or(std::size_t{0}),
                     .ported_line = edit["ported_line"].value_or(std::size_t{0}),
                     .message = toml_string(edit["message"])});
  }
  return notes;
}

/// Nothing if a file is in a state that the port did not leave it in.
std::optional<std::vector<port::ChangedFile>> files_changed_by(const HostReader& host,
                                                               const JournalEntry& entry) {
  std::vector<std::string> paths;
  for (std::size_t index = 0; index < entry.files.size(); ++index) {
    paths.push_back(entry.old_bytes_path(index));
    paths.push_back(path::join(entry.root, entry.files[index].path));
  }
  auto bytes = read_current(host, paths);
  if (!bytes) {
    return std::nullopt;
  }
  std::vector<port::ChangedFile> files;
  for (std::size_t index = 0; index < entry.files.size(); ++index) {
    files.push_back({.path = entry.files[index].path,
                     .before = std::move((*bytes)[2 * index]),
                     .after = std::move((*bytes)[(2 * index) + 1])});
    if (!has(entry.files[index].states, state_of(files.back().after))) {
      return std::nullopt;
    }
  }
  return files;
}

}  // namespace

std::optional<UnfinishedPort> find_unfinished_port(const HostReader& host, const std::string& root,
                                                   const std::string& summary) {
  const auto entry = last_entry_at(host, root);
  if (!entry || entry->summary != summary) {
    return std::nullopt;
  }
  auto notes = read_notes(host, unfinished_path(entry->directory));
  auto files = notes ? files_changed_by(host, *entry) : std::nullopt;
  if (!notes || !files) {
    return std::nullopt;
  }
  return UnfinishedPort{.journal = {entry->directory},
                        .outcome = {.files = std::move(*files), .notes = std::move(*notes)}};
}

Result<void> mark_unfinished(Host& host, const JournalId& journal,
                             const port::PortOutcome& outcome) {
  if (journal.directory.empty()) {
    return {};
  }
  std::string text = fmt::format("version = {}\n", unfinished_version);
  for (const port::Note& note : outcome.notes) {
    if (note.applied) {
      text += fmt::format(
          "\n[[edit]]\nrule = {}\ngrade = {}\npath = {}\nline = {}\nported_line = {}\n"
          "message = {}\n",
          toml_quote(note.rule), toml_quote(port::grade_name(note.grade)),
          toml_quote(printable(note.path)), note.line, note.ported_line,
          toml_quote(printable(note.message)));
    }
  }
  return host.write_file(unfinished_path(journal.directory), text);
}

Result<void> mark_finished(Host& host, const JournalId& journal) {
  return journal.directory.empty() ? Result<void>()
                                   : host.remove(unfinished_path(journal.directory));
}

}  // namespace cuready::porting
