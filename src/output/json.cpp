#include "output/json.hpp"

namespace cuready {

std::string json_text(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json json_of(const Finding& finding) {
  Json fixes = Json::array();
  for (const Fix& fix : offered_fixes(finding)) {
    fixes.push_back({{"summary", fix.summary}});
    if (!fix.command.empty()) {
      fixes.back()["command"] = fix.command;
    }
  }
  return {{"id", finding.id},
          {"severity", name_of(finding.severity)},
          {"summary", finding.summary},
          {"evidence", finding.evidence},
          {"fixes", fixes}};
}

Json json_of(const std::optional<Version>& version) {
  return version && version->size() > 0 ? Json(version->text()) : Json();
}

Json json_of(std::span<const Arch> archs) {
  Json names = Json::array();
  for (const Arch& arch : archs) {
    names.push_back(arch.sm());
  }
  return names;
}

}  // namespace cuready
