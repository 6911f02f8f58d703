#include "logs/samples.hpp"

#include "support/locations.hpp"
#include "support/required.hpp"
#include "support/sandbox.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/toml.hpp"

namespace cuready::explain {
namespace {

std::vector<FileInfo> fixture_files(const std::string& pattern) {
  return test::required(test::local_host().ask(
      FindFiles{.directory = test::source_path("tests/logs/fixtures"), .pattern = pattern}));
}

}  // namespace

std::vector<Sample> captured_samples() {
  std::vector<Sample> samples;
  for (const FileInfo& file : fixture_files("logs/*.log")) {
    const std::string name(path::file_name(file.path));
    samples.push_back(
        {.name = name, .cause = name.substr(0, name.find('.')), .log = test::read_text(file.path)});
  }
  return samples;
}

std::vector<Sample> written_samples() {
  std::vector<Sample> samples;
  for (const FileInfo& file : fixture_files("wordings/*.toml")) {
    const toml::table table = test::required(parse_toml(test::read_text(file.path), file.path));
    for (const auto& [cause, entries] : table) {
      for (const TomlView entry : toml_tables(TomlView(entries))) {
        samples.push_back({.name = toml_string(entry["log"]),
                           .cause = std::string(cause.str()),
                           .log = toml_string(entry["log"]),
                           .says = toml_strings(entry["says"])});
      }
    }
  }
  return samples;
}

std::vector<Sample> all_samples() {
  std::vector<Sample> samples = captured_samples();
  append(samples, written_samples());
  return samples;
}

}  // namespace cuready::explain
