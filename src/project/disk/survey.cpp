#include "project/disk/survey.hpp"

#include "project/cudnn_bindings.hpp"
#include "project/disk/read_tree.hpp"
#include "project/needs.hpp"

namespace cuready {

Result<ProjectNeeds> survey_project(const HostReader& host, const std::string& directory) {
  return project::read_project_tree(host, directory, project::may_hold_bindings)
      .map([](project::ProjectFiles files) {
        ProjectNeeds needs = project::needs_of(files.tree);
        needs.unread = std::move(files.unread);
        return needs;
      });
}

}  // namespace cuready
