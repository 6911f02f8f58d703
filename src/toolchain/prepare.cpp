#include "toolchain/prepare.hpp"

#include "compat/choice.hpp"
#include "probe/machine.hpp"
#include "util/path.hpp"
#include "util/text.hpp"
#include "util/windows_shell.hpp"

namespace cuready {
namespace {

/// A command given as one string is a line for the system's shell, which on Windows is cmd.exe.
ProjectConfig for_system(const HostFacts& facts, ProjectConfig config) {
  for (std::vector<std::string>* command : {&config.build_command, &config.run_command}) {
    if (facts.is_windows && command->size() == 3 && (*command)[0] == "sh" &&
        (*command)[1] == "-c") {
      *command = cmd_line(std::string(trim(command->back())));
    }
  }
  return config;
}

}  // namespace

Result<ProjectSettings> load_project_settings(const HostReader& host,
                                              const std::string& directory) {
  std::vector<ReadFile> places;
  for (std::string place = directory;; place = path::parent(place)) {
    places.push_back({.path = path::join(place, project_config_name)});
    if (place == path::parent(place)) {
      break;
    }
  }
  const auto texts = host.ask_each(places);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (texts[i] || texts[i].error().kind != ErrorKind::absent) {
      return texts[i]
          .and_then([&](const auto& text) { return parse_project_config(text, places[i].path); })
          .map([&](const ProjectConfig& config) {
            return ProjectSettings{places[i].path, for_system(host.facts(), config)};
          });
    }
  }
  return ProjectSettings{};
}

ToolchainRequest request_under(const ProjectConfig& config, const ToolchainRequest& options,
                               const Environment& environment) {
  const ToolchainRequest& pinned = config.toolchain;
  // CUDACXX is the more deliberate order of the two, and a pinned compiler goes with its toolkit.
  const bool overridden = options.cuda || !variable(environment, "CUDACXX").empty();
  return {.cuda = overridden ? options.cuda : pinned.cuda,
          .compiler = options.compiler || (overridden && pinned.cuda && options.cuda != pinned.cuda)
                          ? options.compiler
                          : pinned.compiler,
          .archs = options.archs.empty() ? pinned.archs : options.archs,
          .standard = options.standard ? options.standard : pinned.standard,
          .retarget = options.retarget};
}

Result<Preparation> prepare(const HostReader& host, const std::string& directory,
                            const ToolchainRequest& options) {
  return load_project_settings(host, directory).map([&](ProjectSettings project) {
    return prepare_under(host, std::move(project), options);
  });
}

Preparation prepare_under(const HostReader& host, ProjectSettings project,
                          const ToolchainRequest& options) {
  const ToolchainRequest request = request_under(project.config, options, host.facts().environment);
  Preparation preparation{
      .project = std::move(project), .request = request, .inventory = probe_machine(host)};
  preparation.choice = choose_toolchain(preparation.inventory, request);
  return preparation;
}

}  // namespace cuready
