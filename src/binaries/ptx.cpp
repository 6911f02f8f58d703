#include "binaries/ptx.hpp"

#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::inspect {

std::optional<PtxHeader> read_ptx_header(std::string_view text) {
  static const Regex directives(R"(\A(?<gap>(?:\s|//[^\n]*+|/\*[\s\S]*?\*/)*+))"
                                R"(\.version\s+(\d{1,2})\.(\d{1,2})(?&gap))"
                                R"(\.target\s+(?:\w+\s*,\s*)*?((?:sm|compute)_\d+[af]?))");
  static const Regex release(R"(Cuda compilation tools, release (\d{1,3}\.\d{1,2}))");
  const auto match = directives.search(without_bom(text));
  const auto arch = match ? Arch::parse((*match)[4]) : std::nullopt;
  if (!arch) {
    return std::nullopt;
  }
  PtxHeader header{.image = {.kind = CodeKind::ptx,
                             .arch = *arch,
                             .isa_major = parse_integer((*match)[2]).value_or(0),
                             .isa_minor = parse_integer((*match)[3]).value_or(0)}};
  if (const auto comment = release.search((*match)[1])) {
    header.built_with = {.cuda = Version::parse((*comment)[1]).value_or(Version()), .exact = true};
  }
  return header;
}

}  // namespace cuready::inspect
