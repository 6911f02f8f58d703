#include "project/cudnn_bindings.hpp"

#include <algorithm>
#include <array>

#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::project {

bool may_hold_bindings(std::string_view path) {
  constexpr std::array extensions = {".lua", ".py", ".jl", ".rb", ".cs", ".java", ".go", ".rs"};
  return has(extensions, path::extension(path));
}

std::optional<BindingMention> cudnn_binding_in(const SourceFile& file) {
  static const Regex for_linux(R"(["'](?:[^"'\s]*/)?libcudnn\.so\.(\d{1,2})[\d.]*["'])");
  static const Regex for_windows(R"(["']cudnn64_(\d{1,2})(?:\.dll)?["'])");
  static const Regex variable(
      R"((?:getenv|environ|ENV)[\w.]*[(\[]\s*["'](CUDNN_?(?:LIB\w*_)?PATH)["'])");
  const bool may_load =
      is_code(file.kind) || (file.kind == SourceKind::other && may_hold_bindings(file.path));
  if (!may_load || !contains(file.bytes, "cudnn")) {
    return std::nullopt;
  }
  std::vector<Match> names = for_linux.search_all(file.bytes);
  names = names.empty() ? for_windows.search_all(file.bytes) : names;
  const auto agrees = [&](const Match& name) { return name[1] == names.front()[1]; };
  if (names.empty() || !std::ranges::all_of(names, agrees)) {
    return std::nullopt;
  }
  const auto setting = variable.search(file.bytes);
  return BindingMention{.binding = {.major = parse_integer(names.front()[1]).value_or(0),
                                    .variable = setting ? std::string((*setting)[1]) : ""},
                        .library = names.front()[0]};
}

}  // namespace cuready::project
