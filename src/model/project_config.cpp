#include "model/project_config.hpp"

#include <fmt/format.h>

#include <array>

#include "util/lists.hpp"
#include "util/text.hpp"
#include "util/toml.hpp"

namespace cuready {
namespace {

/// A string as it is, and a number as it was probably typed: people leave the quotes off 12.4.
std::string scalar_text(const toml::node& node) {
  if (const auto* number = node.as_floating_point()) {
    return fmt::format("{:.1f}", number->get());
  }
  if (const auto* number = node.as_integer()) {
    return std::to_string(number->get());
  }
  return toml_string(TomlView(node));
}

bool read_archs(const toml::node& node, std::vector<Arch>& archs) {
  std::vector<std::string> names;
  if (const toml::array* array = node.as_array()) {
    for (const toml::node& element : *array) {
      names.push_back(scalar_text(element));
    }
  } else {
    const std::string list = scalar_text(node);
    for (const std::string_view name : split(list, ',')) {
      names.emplace_back(name);
    }
  }
  for (const std::string& name : names) {
    const auto arch = Arch::parse(name);
    if (!arch) {
      return false;
    }
    add_once(archs, *arch);
  }
  return true;
}

/// A string is a line for the shell; an array is a program and its arguments.
bool read_command(const toml::node& node, std::vector<std::string>& command) {
  command = toml_strings(TomlView(node));
  if (node.is_string()) {
    command.insert(command.begin(), {"sh", "-c"});
    return true;
  }
  return node.is_array() && node.is_homogeneous(toml::node_type::string);
}

struct ConfigKey {
  std::string_view name;
  std::string_view expected;
  bool (*read)(const toml::node&, ProjectConfig&);
};

constexpr std::string_view expected_command = R"(a command such as ["make", "all"])";

constexpr std::array config_keys = {
    ConfigKey{"version", "1; a higher number needs a newer cuready",
              [](const toml::node& node, ProjectConfig&) { return scalar_text(node) == "1"; }},
    ConfigKey{"toolchain.cuda", R"(a version such as "12.9")",
              [](const toml::node& node, ProjectConfig& config) {
                config.toolchain.cuda = Version::parse(scalar_text(node));
                return config.toolchain.cuda.has_value();
              }},
    ConfigKey{"toolchain.compiler", R"(a compiler such as "gcc-13")",
              [](const toml::node& node, ProjectConfig& config) {
                config.toolchain.compiler = CompilerId::parse(scalar_text(node));
                return config.toolchain.compiler.has_value();
              }},
    ConfigKey{"toolchain.arch", R"(architectures such as ["sm_75", "sm_90"])",
              [](const toml::node& node, ProjectConfig& config) {
                return read_archs(node, config.toolchain.archs);
              }},
    ConfigKey{"toolchain.std", "a C++ standard such as 17",
              [](const toml::node& node, ProjectConfig& config) {
                config.toolchain.standard = parse_standard(scalar_text(node));
                return config.toolchain.standard.has_value();
              }},
    ConfigKey{"build.command", expected_command,
              [](const toml::node& node, ProjectConfig& config) {
                return read_command(node, config.build_command);
              }},
    ConfigKey{"run.command", expected_command,
              [](const toml::node& node, ProjectConfig& config) {
                return read_command(node, config.run_command);
              }},
};

Result<void> read_key(const std::string& name, const toml::node& node, std::string_view file,
                      ProjectConfig& config) {
  const std::string place = fmt::format("{}:{}", file, node.source().begin.line);
  std::vector<std::string> known;
  for (const ConfigKey& key : config_keys) {
    if (key.name == name) {
      if (key.read(node, config)) {
        return {};
      }
      return failure(ErrorKind::unrecognised,
                     fmt::format("{}: {} must be {}", place, name, key.expected));
    }
    known.emplace_back(key.name);
  }
  return failure(ErrorKind::unrecognised, fmt::format("{}: unknown key {}; the keys are {}", place,
                                                      name, join(known, ", ")));
}

}  // namespace

Result<ProjectConfig> parse_project_config(std::string_view text, std::string_view name) {
  const auto table = parse_toml(text, name);
  if (!table) {
    return failure(table.error());
  }
  // The version goes first, so that a newer file is refused for that and not for a new key.
  std::vector<std::pair<std::string, const toml::node*>> entries;
  for (const auto& [key, node] : *table) {
    if (const toml::table* section = node.as_table()) {
      for (const auto& [inner_key, inner] : *section) {
        entries.emplace_back(fmt::format("{}.{}", key.str(), inner_key.str()), &inner);
      }
    } else {
      entries.emplace(key == "version" ? entries.begin() : entries.end(), key.str(), &node);
    }
  }
  ProjectConfig config;
  for (const auto& [key, node] : entries) {
    if (const auto read = read_key(key, *node, name, config); !read) {
      return failure(read.error());
    }
  }
  return config;
}

}  // namespace cuready
