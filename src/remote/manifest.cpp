#include "remote/manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "util/lists.hpp"
#include "util/text.hpp"

// Records end in a NUL, since a name may hold anything else. After the heading, each is
//   FLAGS SIZE CONTENTS MODIFIED_HERE MODIFIED_THERE PATH
// where FLAGS is tar's digit for the kind, then x (executable), c (compiled) and f (fetched).
namespace cuready::remote {
namespace {

constexpr std::string_view manifest_heading = "cuready-sent 1";

std::optional<std::pair<std::string, SentEntry>> parse_sent_entry(std::string_view record) {
  std::array<std::string_view, 5> fields;
  for (std::string_view& field : fields) {
    field = record.substr(0, record.find(' '));
    record.remove_prefix(std::min(record.size(), field.size() + 1));
  }
  const auto kind = static_cast<TarKind>(fields[0].empty() ? '?' : fields[0].front());
  const auto size = parse_integer<std::uint64_t>(fields[1]);
  const auto here = parse_integer<std::int64_t>(fields[3]);
  const auto there = parse_integer<std::int64_t>(fields[4]);
  if (!has(std::array{TarKind::file, TarKind::link, TarKind::directory}, kind) || !size || !here ||
      !there || !stays_inside(record)) {
    return std::nullopt;
  }
  return std::pair(std::string(record),
                   SentEntry{.kind = kind,
                             .executable = contains(fields[0], "x"),
                             .compiled = contains(fields[0], "c"),
                             .fetched = contains(fields[0], "f"),
                             .size = *size,
                             .contents = std::string(fields[2]),
                             .modified_here = std::chrono::nanoseconds(*here),
                             .modified_there = std::chrono::nanoseconds(*there)});
}

}  // namespace

std::string format_manifest(const Manifest& manifest) {
  std::string bytes = std::string(manifest_heading) + '\0';
  for (const auto& [path, entry] : manifest) {
    bytes += fmt::format("{}{}{}{} {} {} {} {} {}", static_cast<char>(entry.kind),
                         entry.executable ? "x" : "", entry.compiled ? "c" : "",
                         entry.fetched ? "f" : "", entry.size, entry.contents,
                         entry.modified_here.count(), entry.modified_there.count(), path);
    bytes += '\0';
  }
  return bytes;
}

Manifest parse_manifest(std::string_view bytes) {
  Manifest manifest;
  const auto records = split(bytes, '\0');
  // The last is empty, or was cut short.
  for (std::size_t i = 1; i + 1 < records.size() && records.front() == manifest_heading; ++i) {
    if (auto entry = parse_sent_entry(records[i])) {
      manifest.insert(manifest.end(), std::move(*entry));
    }
  }
  return manifest;
}

bool stays_inside(std::string_view path) {
  return std::ranges::none_of(split(path, '/'), [](std::string_view name) {
    return name.empty() || name == "." || name == "..";
  });
}

}  // namespace cuready::remote
