#include "commands/port/engine/change.hpp"

#include <algorithm>
#include <tuple>

namespace cuready::port {

std::string_view grade_name(Grade grade) {
  switch (grade) {
    case Grade::exact:
      return "exact";
    case Grade::review:
      return "review";
    case Grade::manual:
      return "manual";
    case Grade::hazard:
      break;
  }
  return "hazard";
}

void drop_repeats(std::vector<Edit>& edits) {
  std::ranges::sort(edits, {}, [](const Edit& edit) {
    return std::tie(edit.path, edit.begin, edit.order, edit.text);
  });
  edits.erase(std::unique(edits.begin(), edits.end()), edits.end());
}

}  // namespace cuready::port
