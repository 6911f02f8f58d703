#include "apply/journal_record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "util/path.hpp"
#include "util/text.hpp"
#include "util/toml.hpp"

namespace cuready {
namespace {

constexpr int journal_version = 2;

/// In the order of ChangeKind.
constexpr auto change_kind_names = std::to_array<std::string_view>({"port", "results", "other"});

ChangeKind parse_change_kind(std::string_view name) {
  const auto* const known = std::ranges::find(change_kind_names, name);
  return known == change_kind_names.end()
             ? ChangeKind::other
             : static_cast<ChangeKind>(known - change_kind_names.begin());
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

std::vector<std::string> unquoted_list(TomlView list) {
  std::vector<std::string> items;
  std::ranges::transform(toml_strings(list), std::back_inserter(items), unquoted_bytes);
  return items;
}

std::string format_inode(const Inode& inode) {
  std::vector<std::string> extended;
  for (const auto& [name, value] : inode.extended) {
    extended.push_back(name);
    extended.push_back(value);
  }
  return fmt::format(
      "inode = {{ id = {}, links = {}, mode = 0o{:o}, owner = {}, group = {}, extended = {} }}\n",
      quoted_bytes(inode.id), inode.links, inode.mode, inode.owner, inode.group,
      quoted_list(extended));
}

Inode parse_inode(TomlView table) {
  Inode inode{.id = unquoted_bytes(toml_string(table["id"])),
              .links = table["links"].value_or(std::uint32_t{1}),
              .mode = table["mode"].value_or(std::uint32_t{0}),
              .owner = table["owner"].value_or(std::uint32_t{0}),
              .group = table["group"].value_or(std::uint32_t{0})};
  const std::vector<std::string> extended = unquoted_list(table["extended"]);
  for (std::size_t index = 0; index + 1 < extended.size(); index += 2) {
    inode.extended[extended[index]] = extended[index + 1];
  }
  return inode;
}

std::string format_journal_file(const JournalFile& file) {
  return fmt::format(
      "\n[[file]]\npath = {}\nstates = {}\noriginal = {}\nlatest = {}\nbefore_write = {}\n"
      "edits = {}\nexecutable = {}\nthrough_link = {}\n{}",
      quoted_bytes(file.path), quoted_list(file.states), toml_quote(file.original),
      toml_quote(file.latest), toml_quote(file.before_write), quoted_list(file.edits),
      file.executable, file.through_link, file.inode ? format_inode(*file.inode) : "");
}

JournalFile parse_journal_file(TomlView table) {
  return {.path = unquoted_bytes(toml_string(table["path"])),
          .states = toml_strings(table["states"]),
          .original = toml_string(table["original"]),
          .latest = toml_string(table["latest"]),
          .before_write = toml_string(table["before_write"]),
          .edits = toml_strings(table["edits"]),
          .executable = table["executable"].value_or(false),
          .through_link = table["through_link"].value_or(false),
          .inode = table["inode"] ? std::optional(parse_inode(table["inode"])) : std::nullopt};
}

/// Version 1 keeps the earlier bytes of its Kth file in old/K. Only its summary shows that it is a
/// port, and only a port's notes show that it is unfinished.
void migrate_version_1(const HostReader& host, JournalEntry& entry) {
  entry.kind = entry.summary.starts_with("port to CUDA ") ? ChangeKind::port : ChangeKind::other;
  entry.unfinished = host.ask(StatFile{entry.port_notes_path()}).has_value();
  for (std::size_t index = 0; index < entry.files.size(); ++index) {
    entry.files[index].original = fmt::format("old/{}", index);
    entry.files[index].latest = entry.files[index].states.back();
  }
}

}  // namespace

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
  entry.summary = unquoted_bytes(toml_string(record["summary"]));
  entry.kind = parse_change_kind(toml_string(record["kind"]));
  entry.root = unquoted_bytes(toml_string(record["root"]));
  entry.root_id = unquoted_bytes(toml_string(record["root_id"]));
  entry.unfinished = record["unfinished"].value_or(false);
  entry.made_directories = unquoted_list(record["made_directories"]);
  std::ranges::transform(toml_tables(record["file"]), std::back_inserter(entry.files),
                         parse_journal_file);

  const int version = record["version"].value_or(0);
  const auto is_whole = [](const JournalFile& file) {
    return !file.path.empty() && !file.states.empty();
  };
  // A record that was cut between two files is still good TOML, so it states their number.
  const bool has_all_files =
      version == 1 || record["files"].value_or(std::size_t{0}) == entry.files.size();
  if (version < 1 || version > journal_version || !path::is_absolute(entry.root) ||
      entry.files.empty() || !has_all_files || !std::ranges::all_of(entry.files, is_whole)) {
    return failure(ErrorKind::unrecognised,
                   entry.record_path() + " is damaged, or was written by a newer cuready");
  }
  if (version == 1) {
    migrate_version_1(host, entry);
  }
  return entry;
}

Result<void> write_journal_entry(Host& host, const JournalEntry& entry) {
  std::string text = fmt::format(
      "version = {}\nroot = {}\nroot_id = {}\nsummary = {}\nkind = \"{}\"\nunfinished = {}\n"
      "made_directories = {}\nfiles = {}\n",
      journal_version, quoted_bytes(entry.root), quoted_bytes(entry.root_id),
      quoted_bytes(entry.summary), change_kind_names.at(static_cast<std::size_t>(entry.kind)),
      entry.unfinished, quoted_list(entry.made_directories), entry.files.size());
  for (const JournalFile& file : entry.files) {
    text += format_journal_file(file);
  }
  return host.write_file(entry.record_path(), text);
}

std::string legible_root(const HostReader& host, const std::string& directory) {
  const std::string text =
      host.ask(ReadFile{.path = JournalEntry{.directory = directory}.record_path()}).value_or("");
  for (const std::string_view line : split_lines(text)) {
    if (const auto table = line.starts_with("root = ") ? parse_toml(line, "") : toml::table();
        table && table->contains("root")) {
      return unquoted_bytes(toml_string((*table)["root"]));
    }
  }
  return "";
}

}  // namespace cuready
