#include "workflow/prepare.hpp"

#include "compat/choice.hpp"
#include "probe/machine.hpp"
#include "util/path.hpp"

namespace cuready {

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
          .map(
              [&](const ProjectConfig& config) { return ProjectSettings{places[i].path, config}; });
    }
  }
  return ProjectSettings{};
}

Result<Preparation> prepare(const HostReader& host, const std::string& directory,
                            const ToolchainRequest& options) {
  auto project = load_project_settings(host, directory);
  if (!project) {
    return failure(project.error());
  }
  const ToolchainRequest& pinned = project->config.toolchain;
  // CUDACXX is the more deliberate order of the two, and a pinned compiler goes with its toolkit.
  const bool overridden = options.cuda || !variable(host.facts().environment, "CUDACXX").empty();
  const ToolchainRequest request = {
      .cuda = overridden ? options.cuda : pinned.cuda,
      .compiler = options.compiler || (overridden && pinned.cuda && options.cuda != pinned.cuda)
                      ? options.compiler
                      : pinned.compiler,
      .archs = options.archs.empty() ? pinned.archs : options.archs,
      .standard = options.standard ? options.standard : pinned.standard};
  Preparation preparation{
      .project = std::move(*project), .request = request, .inventory = probe_machine(host)};
  preparation.choice = choose_toolchain(preparation.inventory, request);
  return preparation;
}

}  // namespace cuready
