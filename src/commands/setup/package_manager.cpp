#include "commands/setup/package_manager.hpp"

#include <array>

#include "host/conventions.hpp"
#include "host/home.hpp"
#include "toolchain/install/installer_process.hpp"
#include "util/lists.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::setup {
namespace {

/// The settings of one tool as lines of `name = value`, from its files and from its variables.
std::string tool_settings(const HostReader& host, std::string_view prefix,
                          const std::vector<ReadFile>& files) {
  std::string settings;
  for (const auto& text : host.ask_each(files)) {
    settings += text.value_or("") + "\n";
  }
  for (const auto& [name, value] : host.facts().environment) {
    if (name.starts_with(prefix) && !value.empty()) {
      settings += to_lower(name.substr(prefix.size())) + " = " + value + "\n";
    }
  }
  return replace_all(settings, "_", "-");
}

}  // namespace

std::vector<std::string> PackageManager::create(const Interpreter& base,
                                                const std::string& venv) const {
  if (uv.empty()) {
    return {base.path, "-I", "-m", "venv", venv};
  }
  return {uv,
          "venv",
          "--seed",
          "--allow-existing",
          "--no-project",
          "--python",
          base.path.empty() ? base.version.text() : base.path,
          venv};
}

std::vector<std::string> PackageManager::install(const std::string& python,
                                                 std::vector<std::string> arguments) const {
  std::vector<std::string> words = {uv, "pip", "install", "--python", python};
  if (uv.empty()) {
    words = {python,        "-I",
             "-m",          "pip",
             "install",     "--disable-pip-version-check",
             "--no-input",  "--prefer-binary",
             "--no-compile"};
  }
  append(words, std::move(arguments));
  return words;
}

PackageManager choose_package_manager(const HostReader& host, const std::string& venv) {
  static const Regex any_index(
      R"(^\s*\[*(?:(?:extra-|default-|no-)?index(?:-url)?|find-links)\s*[=:\]])");
  static const Regex own_index(
      R"(^\s*(?:(?:index-url|default-index|no-index)\s*[=:]|default = true))");
  static const Regex no_downloads(
      R"(^\s*(?:python-downloads\s*=\s*"?(?:never|manual)|offline\s*=))");
  const HostFacts& facts = host.facts();
  const std::string home = home_of(facts);
  std::string config = path_variable(facts, facts.is_windows ? "APPDATA" : "XDG_CONFIG_HOME");
  config = config.empty() ? home + "/.config" : config;
  const std::string file = facts.is_windows ? "/pip.ini" : "/pip.conf";
  const std::string of_pip = tool_settings(host, "PIP_",
                                           {{path_variable(facts, "PIP_CONFIG_FILE")},
                                            {"/etc" + file},
                                            {"/etc/xdg/pip" + file},
                                            {home + "/.pip" + file},
                                            {config + "/pip" + file},
                                            {venv + file}});
  const std::string of_uv = tool_settings(
      host, "UV_",
      {{path_variable(facts, "UV_CONFIG_FILE")}, {"/etc/uv/uv.toml"}, {config + "/uv/uv.toml"}});
  const auto uv = first_on_path(host, std::array{"uv"});
  if (!uv || (any_index.search(of_pip) && !any_index.search(of_uv))) {
    return {.has_own_index = own_index.search(of_pip).has_value()};
  }
  return {.uv = *uv,
          .has_own_index = own_index.search(of_uv).has_value(),
          .can_download_python = !no_downloads.search(of_uv)};
}

std::string installer_complaint(std::string_view output) {
  static const Regex causes(R"(\b\w+(?:Error|Exception): .*|No matching distribution.*|)"
                            R"(Cannot install .*|Because (?:.|\n {3})*|No space left.*)");
  static const Regex errors(R"(^\s*(?:ERROR|[Ee]rror|fatal): .*)");
  static const Regex blanks(R"(\s+)");
  constexpr std::size_t longest = 300;
  for (const Regex* form : {&causes, &errors}) {
    if (const std::vector<Match> matches = form->search_all(output); !matches.empty()) {
      return blanks.replace_all(trim(matches.back()[0]), " ").substr(0, longest);
    }
  }
  const std::vector<std::string_view> lines = split_lines(trim(output));
  return lines.empty() ? "" : std::string(lines.back().substr(0, longest));
}

}  // namespace cuready::setup
