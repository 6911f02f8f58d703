#pragma once

#include <string>
#include <vector>

#include "model/version.hpp"

namespace cuready {

/// Which MSVC a compiler is. One Visual Studio can hold several side by side.
struct MsvcToolset {
  /// The name of its folder, 14.16.27023, which vcvarsall.bat takes as -vcvars_ver.
  Version version;
  /// The root of the Visual Studio or Build Tools that holds it.
  std::string installation;
  /// That installation's version: 16.11.34601.136.
  Version visual_studio;

  /// What a project calls it: "v141".
  [[nodiscard]] std::string platform_toolset() const;
  /// The major version of the Visual Studio that brought it: 15 for v141.
  [[nodiscard]] int native_release() const;
  /// The vcvarsall.bat that sets up its environment.
  [[nodiscard]] std::string vcvarsall() const;
};

/// A folder named BuildCustomizations, in which MSBuild looks for CUDA's integration.
struct MsbuildFolder {
  std::string path;
  /// The names of CUDA's files in it.
  std::vector<std::string> cuda_files;
};

/// An installation of Visual Studio 2017 or later, or of its Build Tools. Its toolsets are among
/// the inventory's compilers.
struct VisualStudio {
  std::string root;
  /// 16.11.34601.136.
  Version version;
  /// "Community", "BuildTools"...
  std::string edition;
  /// False if its installation was interrupted.
  bool is_complete = true;
  /// The toolset that it uses unless told otherwise. Empty without the C++ workload.
  Version default_toolset;
  /// Its own, then those that it keeps for the toolsets of earlier releases.
  std::vector<MsbuildFolder> msbuild_folders;

  [[nodiscard]] bool has_ide() const { return edition != "BuildTools"; }
  /// The MsbuildFolder for the toolsets of a release of Visual Studio: 15 for v141.
  [[nodiscard]] std::string build_customizations(int release) const;
};

/// What only Windows has.
struct WindowsSetup {
  /// Newest first.
  std::vector<VisualStudio> visual_studios;
  /// The Visual Studio Installer's program, or "".
  std::string installer;
  /// The Windows SDKs, oldest first: 10.0.19041.0.
  std::vector<Version> sdks;
  /// The CUDA releases whose directory the registry gives to MSBuild.
  std::vector<Version> registered_cuda;
};

/// "2019" for 16.x. A release that has no known year goes by its number.
std::string visual_studio_year(const Version& version);
/// "Visual Studio Community 2019 16.11".
std::string describe(const VisualStudio& studio);

}  // namespace cuready
