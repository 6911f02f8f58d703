// Reads the `dependencies` list of a conda environment file, and the `pip` list inside it.

#include <fmt/format.h>

#include "project/python/package_tables.hpp"
#include "project/python/pins.hpp"
#include "util/lists.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::project {
namespace {

/// In conda, `=1.7` and a bare `1.7` mean any 1.7.x.
std::string pip_specifier(std::string_view conda) {
  static const Regex series(R"(=?\s*(\d[\w.]*?)\.?\*?)");
  const auto match = series.match(conda);
  if (!match) {
    return conda == "=*" ? "" : std::string(conda);
  }
  const auto version = Version::parse((*match)[1]);
  return fmt::format("=={}{}", (*match)[1], version && version->size() < 3 ? ".*" : "");
}

void add_conda_package(std::string_view text, const std::string& place, PythonPins& pins) {
  static const Regex form(R"((?:[\w./-]+::)?([\w.-]+)\s*)"
                          R"(((?:[<>=!~]*\s*[\w.*]+)(?:\s*,\s*[<>=!~]+\s*[\w.*]+)*)?(?:[= ]\S+)?)");
  const auto match = form.match(text);
  if (!match) {
    pins.unreadable.push_back(fmt::format("{}: {}", place, text));
    return;
  }
  const std::string name = normalised_package_name((*match)[1]);
  if (name == "cudatoolkit" || name == "pytorch-cuda" || name == "cuda-version") {
    if (const auto cuda = Version::find_in((*match)[2])) {
      pins.cuda = cuda->release();
    }
  } else if (const auto pip_name = pip_name_of_conda_package(name)) {
    pins.add(*pip_name + pip_specifier((*match)[2]), place);
  } else if (!is_conda_plumbing(name)) {
    add_once(pins.conda_only, name);
  }
}

}  // namespace

void read_conda_environment(const ProjectTexts& files, const std::string& name, PythonPins& pins) {
  static const Regex item(R"re((\s*)-\s+(?:"([^"]*)"|'([^']*)'|(.*?))\s*(?:\s#.*)?)re");
  static const Regex key(R"((\w+)\s*:\s*([^#]*).*)");
  bool in_dependencies = false;
  std::size_t pip_indent = std::string::npos;
  int number = 0;
  for (const std::string_view line : split_lines(files.at(name))) {
    const std::string place = fmt::format("{}:{}", name, ++number);
    if (const auto heading = key.match(line)) {
      in_dependencies = (*heading)[1] == "dependencies";
      if (in_dependencies && !(*heading)[2].empty()) {
        pins.unreadable.push_back(fmt::format("{}: {}", place, line));
      }
    }
    const auto match = in_dependencies ? item.match(line) : std::nullopt;
    if (!match) {
      continue;
    }
    const std::size_t indent = (*match)[1].size();
    const std::string text = fmt::format("{}{}{}", (*match)[2], (*match)[3], (*match)[4]);
    if (pip_indent != std::string::npos && indent > pip_indent) {
      read_requirements_line(files, name, replace_all(text, "-r file:", "-r "), place, pins);
      continue;
    }
    pip_indent = text == "pip:" ? indent : std::string::npos;
    if (text != "pip:") {
      add_conda_package(text, place, pins);
    }
  }
}

}  // namespace cuready::project
