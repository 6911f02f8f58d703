#include "probe/nvcc_output.hpp"

#include <algorithm>

#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// The inclusive maximum that `MACRO > N` or `MACRO >= N` leaves.
std::optional<int> maximum_in(std::string_view condition, std::string_view macro) {
  const auto match = Regex(std::string(macro) + R"(\s*>(=?)\s*(\d+))").search(condition);
  if (!match) {
    return std::nullopt;
  }
  return parse_integer((*match)[2]).value_or(0) - ((*match)[1].empty() ? 0 : 1);
}

Version msvc_version(int msc_ver) {
  return {msc_ver / 100, msc_ver % 100};
}

void read_version_check(std::string_view condition, std::string_view message,
                        CompilerLimits& limits) {
  if (contains(message, "unsupported GNU version")) {
    if (const auto newest = maximum_in(condition, "__GNUC__")) {
      limits.gcc_max = Version{*newest};
    }
  } else if (contains(message, "unsupported clang version")) {
    if (const auto newest = maximum_in(condition, "__clang_major__")) {
      limits.clang_max = Version{*newest};
    }
  } else if (const auto newest = maximum_in(condition, "_MSC_VER")) {
    limits.msvc_max = msvc_version(*newest);
    static const Regex oldest(R"(_MSC_VER\s*<\s*(\d+))");
    if (const auto match = oldest.search(condition)) {
      limits.msvc_min = msvc_version(parse_integer((*match)[1]).value_or(0));
    }
  }
}

/// Whether the first use of `declarator` lacks an exception specification.
bool may_throw(std::string_view header, std::string_view declarator) {
  const auto at = header.find(declarator);
  return at != std::string_view::npos && header.substr(at + declarator.size()).starts_with(';');
}

}  // namespace

std::optional<Version> parse_nvcc_version(std::string_view text) {
  static const Regex release(R"(release (\d+\.\d+)(?:, V(\d+\.\d+\.\d+))?)");
  const auto match = release.search(text);
  if (!match) {
    return std::nullopt;
  }
  return Version::parse((*match)[2].empty() ? (*match)[1] : (*match)[2]);
}

std::vector<Arch> parse_gpu_code_list(std::string_view text) {
  std::vector<Arch> archs;
  for (const std::string_view line : split_lines(text)) {
    if (const auto arch = Arch::parse(line); arch && line.starts_with("sm_")) {
      add_once(archs, arch->plain());
    }
  }
  std::ranges::sort(archs);
  return archs;
}

NvccLayout parse_nvcc_layout(std::string_view text) {
  const auto directory = [text](std::string_view pattern) {
    const auto match = Regex(pattern).search(text);
    return match ? path::normalise(trim((*match)[1])) : "";
  };
  return {.here = directory(R"(^#\$ _HERE_=(.+))"),
          .include_directory = directory(R"re(^#\$ INCLUDES=.*?"-I([^"]+)")re"),
          .library_directory = directory(R"re(^#\$ LIBRARIES=.*?"-L([^"]+)(?<!/stubs)")re")};
}

CompilerLimits parse_host_config(std::string_view text) {
  static const Regex check(R"(^#\s*if(.*)\s+^#\s*error(.*))");
  CompilerLimits limits;
  for (const Match& match : check.search_all(text)) {
    read_version_check(match[1], match[2], limits);
  }
  return limits;
}

std::optional<Version> parse_glibc_limit(std::string_view text) {
  if (may_throw(text, " cospi(double x)")) {
    return Version{2, 40};
  }
  if (may_throw(text, " rsqrt(double x)")) {
    return Version{2, 41};
  }
  return std::nullopt;
}

}  // namespace cuready
