#include "util/marked_block.hpp"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "util/text.hpp"

namespace cuready {

Result<std::string> with_marked_block(std::string_view text, std::string_view name,
                                      const BlockMarks& marks, std::string_view body) {
  const auto unpaired = [&](int line, std::string_view missing) {
    return failure(
        ErrorKind::unrecognised,
        fmt::format("{}:{}: this mark has no matching '{}'; add that or delete this line", name,
                    line, missing));
  };
  std::string block = fmt::format("{}\n{}{}\n", marks.opening, body, marks.closing);
  std::string_view rest = without_bom(text);
  std::string edited(text.substr(0, text.size() - rest.size()));
  std::optional<int> opened_at;
  for (int number = 1; !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest.remove_prefix(line.size());
    if (trim(line) == marks.opening) {
      if (opened_at) {
        break;
      }
      opened_at = number;
    } else if (trim(line) == marks.closing) {
      if (!std::exchange(opened_at, std::nullopt)) {
        return unpaired(number, marks.opening);
      }
      edited += std::exchange(block, "");
    } else if (!opened_at) {
      edited += line;
    }
  }
  if (opened_at) {
    return unpaired(*opened_at, marks.closing);
  }
  if (!block.empty() && !edited.empty()) {
    edited += edited.ends_with('\n') ? "\n" : "\n\n";
  }
  return edited + block;
}

}  // namespace cuready
