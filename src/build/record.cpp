#include "build/record.hpp"

#include <fmt/format.h>

#include "util/path.hpp"
#include "util/toml.hpp"

namespace cuready::build {
namespace {

constexpr int record_version = 1;

std::string toml_lines(const std::vector<std::string>& items) {
  std::string text = "[\n";
  for (const std::string& item : items) {
    text += fmt::format("  {},\n", toml_quote(item));
  }
  return text + "]";
}

}  // namespace

std::string format_build_record(const BuildRecord& record) {
  return fmt::format("version = {}\nkey = {}\nprograms = {}\ninputs_state = {}\ninputs = {}\n",
                     record_version, toml_quote(record.key), toml_lines(record.programs),
                     toml_quote(record.inputs_state), toml_lines(record.inputs));
}

std::optional<BuildRecord> parse_build_record(std::string_view text) {
  const auto table = parse_toml(text, record_name);
  if (!table || (*table)["version"].value_or(0) != record_version) {
    return std::nullopt;
  }
  return BuildRecord{.key = toml_string((*table)["key"]),
                     .inputs = toml_strings((*table)["inputs"]),
                     .inputs_state = toml_string((*table)["inputs_state"]),
                     .programs = toml_strings((*table)["programs"])};
}

std::optional<BuildRecord> load_record(const HostReader& host, const std::string& directory) {
  const auto text = host.ask(ReadFile{.path = path::join(directory, record_name)});
  return text ? parse_build_record(*text) : std::nullopt;
}

Result<void> save_record(Host& host, const std::string& directory, const BuildRecord& record) {
  return host.write_file(path::join(directory, record_name), format_build_record(record));
}

}  // namespace cuready::build
