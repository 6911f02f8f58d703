#include "commands/port/loop/unfinished_port.hpp"

#include <fmt/format.h>

#include "apply/files.hpp"
#include "apply/reversal.hpp"
#include "util/text.hpp"
#include "util/toml.hpp"

namespace cuready::porting {
namespace {

constexpr int unfinished_version = 1;

std::vector<port::Note> read_notes(const HostReader& host, const std::string& path) {
  const auto parsed = host.ask(ReadFile{path}).and_then([&](const std::string& text) {
    return parse_toml(text, path);
  });
  if (!parsed || (*parsed)["version"].value_or(0) != unfinished_version) {
    return {};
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

}  // namespace

port::PortOutcome outcome_so_far(const HostReader& host, const Transaction& transaction) {
  const auto entry = transaction.entry();
  if (!entry) {
    return {};
  }
  port::PortOutcome outcome;
  for (const JournalFile& file : entry->files) {
    auto now = read_bytes(host, entry->path_of(file));
    auto reversal = now.and_then(
        [&](const FileBytes& bytes) { return reversal_of(host, *entry, file, bytes); });
    if (reversal && reversal->bytes != *now) {
      outcome.files.push_back(
          {.path = file.path, .before = std::move(reversal->bytes), .after = std::move(*now)});
    }
  }
  // The files may have been put back by hand, and then the notes are of nothing.
  if (!outcome.files.empty()) {
    outcome.notes = read_notes(host, entry->port_notes_path());
  }
  return outcome;
}

Result<void> keep_notes(Host& host, const Transaction& transaction,
                        const port::PortOutcome& outcome) {
  const auto entry = transaction.entry();
  if (!entry) {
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
  return host.write_file(entry->port_notes_path(), text);
}

}  // namespace cuready::porting
