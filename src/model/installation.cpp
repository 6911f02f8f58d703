#include "model/installation.hpp"

#include <fmt/format.h>

#include "util/text.hpp"

namespace cuready {

std::string_view name_of(PartKind kind) {
  switch (kind) {
    case PartKind::gcc:
      return "gcc";
    case PartKind::clang:
      return "clang";
    case PartKind::cmake:
      return "cmake";
    case PartKind::cuda:
      break;
  }
  return "cuda";
}

std::optional<LibraryRequest> LibraryRequest::parse(std::string_view text) {
  const auto words = split(text, '=');
  LibraryRequest library{.name = to_lower(trim(words.front()))};
  if (words.size() > 1) {
    library.version = Version::parse(trim(words.back()));
  }
  if (library.name.empty() || (words.size() > 1 && !library.version)) {
    return std::nullopt;
  }
  return library;
}

std::string LibraryRequest::text() const {
  return version ? fmt::format("{}={}", name, version->text()) : name;
}

std::string ToolchainPart::name() const {
  return fmt::format("{}-{}", name_of(kind), version.first(is_compiler() ? 1 : 2).text());
}

std::string describe_download(const ToolchainPart& part) {
  if (part.bytes == 0) {
    return fmt::format("{} reports nothing to download", part.installer);
  }
  return fmt::format("{}{} to download", part.installer == "pip" ? "about " : "",
                     format_bytes(part.bytes));
}

}  // namespace cuready
