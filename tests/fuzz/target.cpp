#include "fuzz/target.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "commands/doctor/analysis/snapshot.hpp"
#include "support/locations.hpp"
#include "support/required.hpp"
#include "support/sandbox.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::fuzz {

void require(bool holds, std::string_view property) {
  if (!holds) {
    fmt::print(stderr, "BROKEN PROPERTY: {}\n", property);
    std::abort();
  }
}

void require_printable(const Report& report) {
  const std::string text = report.body + render_remarks(report, {});
  require(printable(text) == text, "a report is safe on a terminal");
  require(Json::accept(render_json(report)), "a report is valid JSON");
}

Inputs fixtures(std::string_view folder, const std::vector<std::string_view>& patterns) {
  const ListTree listing{.root = test::source_path(path::join("tests", folder))};
  Inputs inputs;
  for (const FileInfo& file : test::local_host().ask(listing).value_or(std::vector<FileInfo>())) {
    const auto fits = [&](std::string_view pattern) {
      return matches_wildcard(pattern, path::file_name(file.path));
    };
    if (std::ranges::any_of(patterns, fits)) {
      inputs.push_back(test::read_text(file.path));
    }
  }
  return inputs;
}

const Inventory& sample_machine() {
  static const Inventory machine = test::required(read_snapshot(
      fixtures("commands/doctor/fixtures", {"h100-snapshot-1.json"}).at(0), "the sample"));
  return machine;
}

}  // namespace cuready::fuzz
