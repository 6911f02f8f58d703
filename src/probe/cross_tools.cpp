#include "probe/cross_tools.hpp"

#include <list>
#include <set>

#include "probe/compilers.hpp"
#include "probe/places.hpp"
#include "probe/toolkits.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {

CrossTools probe_cross_tools(const HostReader& host) {
  static const Regex name(R"(aarch64-(?:\w+-)?linux-gnu-g\+\+(?:-[\d.]+)?)");
  Survey survey(host);
  ToolkitProbe toolkits(survey);
  std::list<Compiler> compilers;
  std::set<std::string> real_paths;
  for_each_program(survey, "aarch64-*g++*", [&](const FileInfo& file) {
    const bool is_cache = contains(path::file_name(file.real_path), "ccache");
    if (name.match(path::file_name(file.path)) && !is_cache &&
        real_paths.insert(file.real_path).second) {
      examine_compiler(survey, compilers.emplace_back(Compiler{.path = file.path}));
    }
  });
  survey.finish();
  return {.toolkits = toolkits.toolkits(), .compilers = {compilers.begin(), compilers.end()}};
}

}  // namespace cuready
