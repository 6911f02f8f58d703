#include "project/includes.hpp"

#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::project {

std::vector<std::string_view> included_names(std::string_view text) {
  static const Regex include(R"(^[ \t]*#[ \t]*include[ \t]*[<"]([^<>"\r\n]+)[>"])");
  std::vector<std::string_view> names;
  for (const Match& match : include.search_all(without_bom(text))) {
    names.push_back(match[1]);
  }
  return names;
}

}  // namespace cuready::project
