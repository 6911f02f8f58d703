#include "compat/msbuild.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "compat/visual_studio.hpp"
#include "util/lists.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// Nothing if the folder is whole.
std::optional<std::vector<std::string>> files_lacking(const MsbuildFolder& folder,
                                                      const Toolkit& toolkit) {
  std::vector<std::string> files = toolkit.msbuild_files;
  std::erase_if(files, [&](const std::string& file) {
    return std::ranges::count(folder.cuda_files, to_lower(file), to_lower) > 0;
  });
  const bool is_whole =
      files.empty() && has(integrated_releases(folder), toolkit.version.release());
  return is_whole ? std::nullopt : std::optional(files);
}

bool is_read_by(const MsbuildFolder& folder, const VisualStudio& studio, const Compiler* compiler) {
  if (folder.path == studio.build_customizations(studio.version.part(0))) {
    return true;
  }
  return compiler != nullptr && compiler->msvc && compiler->msvc->installation == studio.root &&
         folder.path == studio.build_customizations(compiler->msvc->native_release());
}

}  // namespace

std::string cuda_path_variable(const Version& cuda) {
  return fmt::format("CUDA_PATH_V{}_{}", cuda.part(0), cuda.part(1));
}

std::vector<Version> integrated_releases(const MsbuildFolder& folder) {
  static const Regex props(R"(CUDA (\d+\.\d+)\.props)", Regex::Case::ignored);
  std::vector<Version> releases;
  for (const std::string& file : folder.cuda_files) {
    const auto match = props.match(file);
    if (const auto release = match ? Version::parse((*match)[1]) : std::nullopt) {
      releases.push_back(*release);
    }
  }
  std::ranges::sort(releases);
  return releases;
}

std::vector<IntegrationGap> integration_gaps(const Inventory& inventory, const Toolkit& toolkit,
                                             const Compiler* compiler) {
  std::vector<IntegrationGap> gaps;
  if (!inventory.windows) {
    return gaps;
  }
  for (const VisualStudio& studio : inventory.windows->visual_studios) {
    if (toolsets_in(inventory, studio).empty()) {
      continue;
    }
    for (const MsbuildFolder& folder : studio.msbuild_folders) {
      auto files = files_lacking(folder, toolkit);
      if (files && is_read_by(folder, studio, compiler)) {
        gaps.push_back({.studio = &studio, .folder = folder.path, .files = std::move(*files)});
      }
    }
  }
  return gaps;
}

}  // namespace cuready
