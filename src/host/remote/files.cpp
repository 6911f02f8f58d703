#include "host/remote/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "util/path.hpp"
#include "util/shell.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

/// A listing is cut short here, since a larger tree is refused anyway.
std::uint64_t most_listing_bytes(const ListTree& question) {
  return (std::min<std::uint64_t>(question.limit, 1U << 30U) + 8) * 1024;
}

/// Each must end in a NUL.
std::vector<std::string_view> fields_of(std::string_view bytes) {
  auto fields = split(bytes, '\0');
  fields.pop_back();
  return fields;
}

/// Takes the fields up to an empty one, and that.
std::span<const std::string_view> take_list(std::span<const std::string_view>& fields) {
  const auto size = static_cast<std::size_t>(std::ranges::find(fields, "") - fields.begin());
  return std::exchange(fields, fields.subspan(std::min(size + 1, fields.size()))).first(size);
}

/// Shell patterns that together match at least what `name` does. A leading `*` passes over hidden
/// names in a shell, and not in a FindFiles.
std::vector<std::string> globs_for(std::string_view name) {
  std::vector<std::string> pieces;
  for (const std::string_view piece : split(name, '*')) {
    pieces.push_back(piece.empty() ? "" : shell_quote(piece));
  }
  if (name.starts_with('*')) {
    return {join(pieces, "*"), ".[!.]*", "..?*"};
  }
  return {join(pieces, "*")};
}

bool fits_pattern(std::string_view relative, std::string_view pattern) {
  return std::ranges::equal(
      split(relative, '/'), split(pattern, '/'), [](std::string_view name, std::string_view part) {
        return name == part || (name != "." && name != ".." && matches_wildcard(part, name));
      });
}

std::string with_slash(const std::string& directory) {
  return directory.ends_with('/') ? directory : directory + "/";
}

/// "1700000000.1234567890".
std::chrono::nanoseconds time_from(std::string_view text) {
  const std::size_t point = std::min(text.find('.'), text.size());
  std::string fraction(text.substr(std::min(point + 1, text.size())));
  fraction.resize(9, '0');
  // A wrong clock can date a file beyond what nanoseconds can count.
  constexpr std::int64_t farthest = 9'000'000'000;
  const std::int64_t seconds = parse_integer<std::int64_t>(text.substr(0, point)).value_or(0);
  return std::chrono::seconds(std::clamp(seconds, -farthest, farthest)) +
         std::chrono::nanoseconds(parse_integer<std::int64_t>(fraction).value_or(0));
}

/// From what cr_facts prints.
std::optional<FileInfo> info_from(std::string_view facts, std::string path) {
  const auto values = split(facts, ',');
  if (values.size() != 4 || values[1] == "l") {
    return std::nullopt;
  }
  const FileKind not_regular = values[1] == "d" ? FileKind::directory : FileKind::other;
  const FileKind kind = values[1] == "f" ? FileKind::regular : not_regular;
  return FileInfo{.path = std::move(path),
                  .kind = kind,
                  .size = parse_integer<std::uint64_t>(values[2]).value_or(0),
                  .modified = time_from(values[3]),
                  .readable = contains(values[0], "r"),
                  .writable = contains(values[0], "w"),
                  .executable = kind == FileKind::regular && contains(values[0], "x")};
}

tl::unexpected<Error> file_failure(std::string_view action, std::string_view path,
                                   std::string_view label) {
  static const std::map<std::string_view, std::string_view> reasons = {
      {"absent", "No such file or directory"},
      {"denied", "Permission denied"},
      {"directory", "it is a directory"},
      {"special", "it is not a regular file"},
      {"file", "Not a directory"}};
  const auto known = reasons.find(label);
  return failure(label == "absent" || label == "file" ? ErrorKind::absent : ErrorKind::unreadable,
                 fmt::format("cannot {} {}: {}", action, path,
                             known != reasons.end() ? known->second : "Input/output error"));
}

std::vector<FileInfo> in_path_order(std::vector<FileInfo> files) {
  std::ranges::sort(files, {}, &FileInfo::path);
  return files;
}

}  // namespace

std::string read_script(const std::string& path, std::uint64_t offset, std::uint64_t count) {
  return fmt::format("cr_read {} {} {}\n", shell_quote(path), offset, count);
}

std::string stat_script(const std::string& path) {
  return fmt::format("cr_stat {}\n", shell_quote(path));
}

std::string find_script(const FindFiles& question) {
  std::vector<std::string> globs = {shell_quote(with_slash(question.directory))};
  std::string_view separator;
  for (const std::string_view name : split(question.pattern, '/')) {
    for (const std::string& start : std::exchange(globs, {})) {
      for (const std::string& glob : globs_for(name)) {
        globs.push_back(fmt::format("{}{}{}", start, separator, glob));
      }
    }
    separator = "/";
  }
  return fmt::format("cr_name {}\n", join(globs, " "));
}

std::string list_script(const ListTree& question) {
  std::string script =
      fmt::format("cr_list {} {}", shell_quote(question.root), most_listing_bytes(question));
  for (std::string name : question.skipped) {
    for (const std::string special : {"\\", "[", "?"}) {
      name = replace_all(name, special, "\\" + special);
    }
    script += " -o -name " + shell_quote(name);
  }
  return script + "\n";
}

Result<std::string> read_answer(const std::string& path, Part part) {
  if (part.label != "ok") {
    return file_failure("read", path, part.label);
  }
  return std::move(part.bytes);
}

NamedFiles::NamedFiles(const Part& details) {
  const auto fields = fields_of(details.bytes);
  for (std::span<const std::string_view> rest = fields; !rest.empty();) {
    const auto paths = take_list(rest);
    const auto real_paths = take_list(rest);
    const auto facts = take_list(rest);
    for (std::size_t i = 0; i + 1 < facts.size(); i += 2) {
      if (auto info = info_from(facts[i], std::string(facts[i + 1]))) {
        info->real_path = info->path;
        files_.emplace(facts[i + 1], std::move(*info));
      }
    }
    for (std::size_t i = 0; i < paths.size() && paths.size() == real_paths.size(); ++i) {
      if (const auto file = files_.find(paths[i]); file != files_.end()) {
        file->second.real_path = real_paths[i];
      }
    }
  }
}

std::optional<FileInfo> NamedFiles::info_of(std::string_view path, bool is_link) const {
  const auto found = files_.find(path);
  if (found == files_.end()) {
    return std::nullopt;
  }
  FileInfo info = found->second;
  info.is_link = is_link;
  return info;
}

StatFile::Answer NamedFiles::stat_answer(const std::string& path, const Part& part) const {
  if (auto info = info_of(path, part.bytes.starts_with('l'))) {
    return std::move(*info);
  }
  return file_failure("find", path, part.label == "ok" ? "absent" : part.label);
}

FindFiles::Answer NamedFiles::find_answer(const FindFiles& question, const Part& part) const {
  const std::size_t start = with_slash(question.directory).size();
  std::vector<FileInfo> files;
  for (const std::string_view entry : fields_of(part.bytes)) {
    auto info =
        entry.size() > start ? info_of(entry.substr(1), entry.starts_with('l')) : std::nullopt;
    if (info && fits_pattern(entry.substr(1 + start), question.pattern)) {
      files.push_back(std::move(*info));
    }
  }
  return in_path_order(std::move(files));
}

ListTree::Answer NamedFiles::list_answer(const ListTree& question, const Part& root,
                                         const Part& listing) const {
  const auto top = info_of(question.root, false);
  if (!top) {
    return file_failure("list", question.root, root.label == "ok" ? "absent" : root.label);
  }
  if (top->kind != FileKind::directory || !top->readable) {
    return file_failure("list", question.root,
                        top->kind == FileKind::directory ? "denied" : "file");
  }
  std::vector<FileInfo> files;
  const auto fields = fields_of(listing.bytes);
  for (std::size_t i = 0; i + 1 < fields.size(); i += 2) {
    std::string file = path::join(question.root, fields[i + 1]);
    auto info = fields[i] == "l" ? info_of(file, true) : info_from(fields[i], std::move(file));
    if (info && !info->is_link) {
      info->real_path = path::join(top->real_path, fields[i + 1]);
    }
    if (info) {
      files.push_back(std::move(*info));
    }
  }
  if (files.size() > question.limit || listing.bytes.size() >= most_listing_bytes(question)) {
    return failure(ErrorKind::unreadable,
                   fmt::format("{} holds more than {} files", question.root, question.limit));
  }
  return in_path_order(std::move(files));
}

}  // namespace cuready::remote
