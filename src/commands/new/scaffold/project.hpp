#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/arch.hpp"
#include "model/plan.hpp"
#include "model/version.hpp"
#include "model/visual_studio.hpp"
#include "util/result.hpp"

namespace cuready::scaffold {

enum class Template : std::uint8_t { hello, sort };
enum class Ide : std::uint8_t { vscode, eclipse, visualstudio };

/// An unknown name is a `usage` error that lists the known ones.
Result<Template> parse_template(std::string_view name);
Result<Ide> parse_ide(std::string_view name);
std::string_view name_of(Template kind);

/// The machine for an IDE's entries that build and run elsewhere.
struct IdeTarget {
  /// What they give to --on. With "" they ask each time.
  std::string name;
  /// The absolute path that they give to --ssh-config, or "".
  std::string ssh_config;
};

/// What IDE files must know of a project, new or old.
struct ProjectOutline {
  /// Its directory's name, which may hold any character.
  std::string title;
  bool uses_cmake = true;
  /// The program to launch, from the project's root, or "" if it is not known.
  std::string program;
  /// From the project's root, headers included.
  std::vector<std::string> sources;
  IdeTarget target;
};

/// The installed MSVC that a Visual Studio project is to use.
struct IdeToolset {
  MsvcToolset msvc;
  /// Whether its installation has another of the same platform toolset, which a project would get
  /// unless it named this one's version.
  bool has_siblings = false;
};

/// The toolkit that IDE files point at.
struct IdeToolkit {
  std::string root;
  Version version;
  std::vector<Arch> archs;
  /// Whether `root` is a directory on Windows.
  bool is_on_windows = false;
  /// The Visual Studio that is to open the project. Empty if none is installed.
  Version visual_studio;
  /// Without one, the project suits any Visual Studio that has a toolset which the toolkit accepts.
  std::optional<IdeToolset> toolset;
};

/// Where the IDEs' tasks build a CMake project.
inline constexpr std::string_view ide_build_directory = "build/debug";

/// `title` as a name that is safe for a program, a CMake target and a file on every system.
std::string program_name_for(std::string_view title);

std::vector<FileChange> project_files(Template kind, const std::string& title);
/// For the files that project_files() gave.
ProjectOutline outline_of_new(const std::string& title, const std::vector<FileChange>& files);
/// `cmake_lists` is the text of its top CMakeLists.txt, if it has one.
ProjectOutline outline_of_existing(const std::string& title, const std::vector<std::string>& files,
                                   const std::optional<std::string>& cmake_lists);

std::vector<FileChange> ide_files(Ide ide, const ProjectOutline& project,
                                  const IdeToolkit& toolkit);

}  // namespace cuready::scaffold
