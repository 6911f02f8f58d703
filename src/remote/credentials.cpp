#include "remote/credentials.hpp"

#include <algorithm>
#include <array>

#include "project/source_tree.hpp"
#include "util/embedded.hpp"
#include "util/ignore_rules.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

bool is_named_as_credentials(const FileInfo& file) {
  static const IgnoreRules rules(embedded_file("data/remote/credentials.ignore"));
  const std::string name = to_lower(file.path);
  const bool would_match_as_file = rules.ignores(name, false).value_or(false);
  // A pattern for files, such as `token`, says nothing of a directory of that name.
  return file.kind == FileKind::directory
             ? !would_match_as_file && rules.ignores(name, true).value_or(false)
             : would_match_as_file;
}

bool holds_private_key(const HostReader& local, const FileInfo& file) {
  constexpr std::uint64_t largest_key_file = 32U << 10U;
  constexpr auto marks = std::to_array<std::string_view>(
      {"PRIVATE KEY-----", "PRIVATE KEY BLOCK-----", "PuTTY-User-Key-File-", "AGE-SECRET-KEY-1",
       "aws_secret_access_key"});
  if (file.kind != FileKind::regular || file.size == 0 || file.size > largest_key_file) {
    return false;
  }
  const std::string bytes = local.ask(ReadFile{.path = file.path}).value_or("");
  return std::ranges::any_of(marks, [&](std::string_view mark) { return contains(bytes, mark); });
}

}  // namespace

bool holds_credentials(const HostReader& local, const FileInfo& file) {
  if (file.kind == FileKind::regular &&
      project::classify_file(file.path, "") != project::SourceKind::other) {
    return false;
  }
  return is_named_as_credentials(file) || holds_private_key(local, file);
}

}  // namespace cuready::remote
