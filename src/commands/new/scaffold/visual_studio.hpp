#pragma once

#include <string>
#include <vector>

#include "commands/new/scaffold/project.hpp"

namespace cuready::scaffold {

/// The solution, the project and its filters.
std::vector<FileChange> visual_studio_files(const ProjectOutline& project,
                                            const IdeToolkit& toolkit);

/// A source file, by its path from the project's root.
struct SourceText {
  std::string path;
  std::string bytes;
};

/// The zip archive of a project template, which Visual Studio's New Project dialog lists as
/// `title`.
std::string visual_studio_template(const std::string& title, const std::vector<SourceText>& sources,
                                   const IdeToolkit& toolkit);

}  // namespace cuready::scaffold
