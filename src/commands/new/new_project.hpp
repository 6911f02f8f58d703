#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/new/scaffold/project.hpp"
#include "host/host.hpp"
#include "model/toolchain.hpp"

namespace cuready {

struct NewRequest {
  /// May be "" if only a template is wanted.
  std::string directory;
  /// Without one: hello, unless the directory holds a project and only IDE files are wanted.
  std::optional<scaffold::Template> kind;
  std::vector<scaffold::Ide> ides;
  /// For the IDE files.
  ToolchainRequest toolchain;
  scaffold::IdeTarget target;
  /// Makes a Visual Studio project template of the project, or without a directory, of `kind`.
  bool export_template = false;
  /// Where that goes, if not to Visual Studio's default folder.
  std::string template_folder;
  bool dry_run = false;
};

struct NewProject {
  std::string root;
  /// Whether only IDE files were added.
  bool existed = false;
  /// From the root, bar the template.
  std::vector<std::string> created;
  /// Those that were there already, and stay as they are.
  std::vector<std::string> kept;
  /// The installed toolset that the Visual Studio files name.
  std::optional<MsvcToolset> toolset;
  /// The absolute path of the exported template, or "".
  std::string template_file;
  /// False if there is no Visual Studio here, and the template was left in the root.
  bool template_is_installed = false;
  /// Why the project will not build here yet.
  std::vector<Finding> findings;
};

/// Writes nothing if any file that the project needs exists with other contents. `undo` takes it
/// back.
Result<NewProject> create_project(Host& host, const NewRequest& request);

}  // namespace cuready
