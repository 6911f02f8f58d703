#include "commands/doctor/doctor.hpp"

#include "build/python_libraries.hpp"
#include "commands/doctor/analysis/snapshot.hpp"
#include "commands/doctor/identity.hpp"
#include "diagnosis/diagnose.hpp"
#include "host/folders.hpp"
#include "project/disk/survey.hpp"
#include "toolchain/prepare.hpp"

namespace cuready {

Result<Diagnosis> examine(const HostReader& host, const DoctorRequest& request) {
  return examine(host, host, request);
}

Result<Diagnosis> examine(const HostReader& host, const HostReader& machine,
                          const DoctorRequest& request) {
  return plan_examination(host, request).map([&](const Examination& of) { return of(machine); });
}

Result<Examination> plan_examination(const HostReader& host, const DoctorRequest& request) {
  const std::string directory = absolute_path(host.facts(), request.project);
  std::optional<ProjectNeeds> project;
  if (!request.project.empty()) {
    auto needs = survey_project(host, directory);
    if (!needs) {
      return failure(needs.error());
    }
    project = std::move(*needs);
  }
  const ToolchainRequest options = request.toolchain;
  if (!request.snapshot.empty()) {
    return host.ask(ReadFile{.path = absolute_path(host.facts(), request.snapshot)})
        .and_then([&](const std::string& bytes) { return read_snapshot(bytes, request.snapshot); })
        .map([&](const Inventory& saved) -> Examination {
          return [=](const HostReader& /*machine*/) { return diagnose(saved, options, project); };
        });
  }
  return load_project_settings(host, directory)
      .map([&](const ProjectSettings& settings) -> Examination {
        return [=](const HostReader& machine) {
          Preparation preparation = prepare_under(machine, settings, options);
          // On a distant machine each of its hundreds of libraries would cost round trips.
          if (auto& python = preparation.inventory.python;
              python && !machine.facts().self.empty()) {
            python->libraries = read_python_libraries(machine, preparation.inventory);
          }
          return diagnose(preparation.inventory, preparation.request, project);
        };
      });
}

std::string snapshot_of(const HostReader& machine, const Inventory& inventory) {
  return write_snapshot(inventory, identity_of(machine, inventory));
}

}  // namespace cuready
