#include "project/disk/survey.hpp"

#include "project/cudnn_bindings.hpp"
#include "project/disk/read_tree.hpp"
#include "project/needs.hpp"
#include "util/encoding.hpp"

namespace cuready {

Result<ProjectNeeds> survey_project(const HostReader& host, const std::string& directory) {
  return project::read_project_tree(host, directory, project::may_hold_bindings)
      .map([](project::ProjectFiles files) {
        for (const project::SourceFile& file : files.utf16) {
          std::string text = decode_text(file.bytes);
          if (text.find('\0') == std::string::npos) {
            files.tree.put(file.path, std::move(text));
          } else {
            files.unread.push_back(file.path + ": binary, or UTF-16 with no byte order mark");
          }
        }
        ProjectNeeds needs = project::needs_of(files.tree);
        needs.unread = std::move(files.unread);
        return needs;
      });
}

}  // namespace cuready
