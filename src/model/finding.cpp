#include "model/finding.hpp"

#include <algorithm>
#include <array>

#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready {

std::string_view name_of(Severity severity) {
  constexpr std::array<std::string_view, 3> names = {"error", "warning", "note"};
  return names.at(static_cast<std::size_t>(severity));
}

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 3> names = {"works", "fails", "unknown"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::vector<Fix> offered_fixes(const Finding& finding) {
  std::vector<Fix> fixes = finding.fixes;
  for (std::size_t index = 1; index < fixes.size(); ++index) {
    if (Fix& fix = fixes[index]; fix.is_alternative) {
      fix.summary.replace(0, 1, "Or " + to_lower(fix.summary.substr(0, 1)));
    }
  }
  return fixes;
}

bool has_error(std::span<const Finding> findings) {
  return std::ranges::any_of(
      findings, [](const Finding& finding) { return finding.severity == Severity::error; });
}

std::vector<Finding> ranked(std::span<const Finding> findings) {
  std::vector<Finding> result;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    for (const Finding& finding : findings) {
      if (finding.severity == severity) {
        add_once(result, finding);
      }
    }
  }
  return result;
}

}  // namespace cuready
