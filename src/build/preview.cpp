#include "build/preview.hpp"

#include "build/invocation.hpp"

namespace cuready {

Result<BuildPreview> preview_build(const HostReader& local, const HostReader& machine,
                                   const BuildRequest& request,
                                   const std::optional<std::vector<std::string>>& words) {
  const auto project = build::find_project(local, request.path, request.command);
  const auto settings = project.and_then(
      [&](const build::Project& found) { return load_project_settings(local, found.root); });
  if (!settings) {
    return failure(settings.error());
  }
  BuildPreview preview{.system = project->system,
                       .subject = project->file.empty() ? project->root : project->file,
                       .build_command = project->build_command,
                       .choice = prepare_under(machine, *settings, request.toolchain).choice};
  if (!words) {
    return preview;
  }
  return build::choose_invocation(local, *project, {"PROGRAM"}, *words).map([&](Command command) {
    preview.command = std::move(command.words);
    return preview;
  });
}

}  // namespace cuready
