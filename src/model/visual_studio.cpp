#include "model/visual_studio.hpp"

#include <fmt/format.h>

#include <array>

namespace cuready {

std::string MsvcToolset::platform_toolset() const {
  // 14.40 to 14.44 kept the name v143, so there is no v144.
  const int generation = version.part(1) / 10;
  return fmt::format("v{}{}", version.part(0), generation == 4 ? 3 : generation);
}

int MsvcToolset::native_release() const {
  const int generation = version.part(1) / 10;
  return generation < 4 ? 14 + generation : 13 + generation;
}

std::string MsvcToolset::vcvarsall() const {
  return installation + "/VC/Auxiliary/Build/vcvarsall.bat";
}

std::string VisualStudio::build_customizations(int release) const {
  return version.part(0) == 15
             ? root + "/Common7/IDE/VC/VCTargets/BuildCustomizations"
             : fmt::format("{}/MSBuild/Microsoft/VC/v{}0/BuildCustomizations", root, release);
}

std::string visual_studio_year(const Version& version) {
  constexpr int first = 15;
  constexpr std::array years = {"2017", "2019", "2022", "2026"};
  const auto index = static_cast<std::size_t>(version.part(0) - first);
  return index < years.size() ? years.at(index) : std::to_string(version.part(0));
}

std::string describe(const VisualStudio& studio) {
  std::string name = "Visual Studio ";
  if (!studio.edition.empty()) {
    name += (studio.has_ide() ? studio.edition : "Build Tools") + " ";
  }
  name += visual_studio_year(studio.version);
  return studio.version.size() > 1 ? name + " " + studio.version.release().text() : name;
}

}  // namespace cuready
