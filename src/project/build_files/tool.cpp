#include "project/build_files/tool.hpp"

#include <algorithm>
#include <array>

#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::project {

std::optional<Tool> tool_named(std::string_view word) {
  static const Regex nvcc(
      R"((?:^|[/@)])nvcc(?:\.exe)?"?$|^\$[({]?(?:NVCC|CUDACXX)[)}]?$|^@NVCC@$)");
  static const Regex host(
      R"((?:^|[/@)-])(?:g\+\+|gcc|cc|c\+\+|clang(?:\+\+)?|mpic(?:c|xx|\+\+))(?:-[\d.]+)?$)"
      R"(|^\$[({]?(?:CC|CXX|LINK\.\w+)[)}]?$|^@(?:CC|CXX)@$)");
  // Automake's commands expand to thousands of words, and few of them hold one of these.
  constexpr auto marks =
      std::to_array<std::string_view>({"cc", "CC", "xx", "XX", "++", "clang", "LINK"});
  if (std::ranges::none_of(marks, [&](auto mark) { return contains(word, mark); })) {
    return std::nullopt;
  }
  if (nvcc.search(word)) {
    return Tool::nvcc;
  }
  return host.search(word) ? std::optional(Tool::host_compiler) : std::nullopt;
}

}  // namespace cuready::project
