#include "toolchain/install/record.hpp"

#include <fmt/format.h>

#include <array>

#include "util/lists.hpp"
#include "util/text.hpp"
#include "util/toml.hpp"

namespace cuready {
namespace {

constexpr int part_record_version = 1;

}  // namespace

std::string format_part_record(const ToolchainPart& part) {
  std::vector<std::string> libraries;
  for (const LibraryRequest& library : part.libraries) {
    libraries.push_back(toml_quote(library.text()));
  }
  return fmt::format(
      "version = {}\nkind = {}\nrelease = {}\nlibraries = [{}]\ninstaller = {}\nbytes = {}\n",
      part_record_version, toml_quote(name_of(part.kind)), toml_quote(part.version.text()),
      join(libraries, ", "), toml_quote(part.installer), part.bytes);
}

std::optional<ToolchainPart> parse_part_record(std::string_view text) {
  const auto parsed = parse_toml(text, "");
  if (!parsed || (*parsed)["version"].value_or(0) != part_record_version) {
    return std::nullopt;
  }
  const toml::table& record = *parsed;
  constexpr std::array kinds = {PartKind::cuda, PartKind::gcc, PartKind::clang, PartKind::cmake};
  const PartKind* kind = find_first(
      kinds, [&](PartKind candidate) { return name_of(candidate) == toml_string(record["kind"]); });
  const auto release = Version::parse(toml_string(record["release"]));
  if (kind == nullptr || !release) {
    return std::nullopt;
  }
  ToolchainPart part{.kind = *kind,
                     .version = *release,
                     .installer = toml_string(record["installer"]),
                     .bytes = record["bytes"].value_or(std::uint64_t{0})};
  for (const std::string& name : toml_strings(record["libraries"])) {
    if (auto library = LibraryRequest::parse(name)) {
      part.libraries.push_back(std::move(*library));
    }
  }
  return part;
}

}  // namespace cuready
