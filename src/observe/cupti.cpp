#include "observe/cupti.hpp"

#include <fmt/format.h>

#include "compat/causes.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"

namespace cuready {
namespace {

struct CuptiPlace {
  std::vector<std::string> include_directories;
  std::string library_directory;
};

std::vector<CuptiPlace> cupti_places(const Toolkit& toolkit, const Inventory& inventory) {
  const std::string extras = toolkit.root + "/extras/CUPTI";
  std::vector<CuptiPlace> places{{{toolkit.include_directory}, toolkit.library_directory},
                                 {{extras + "/include"}, extras + "/lib64"}};
  if (inventory.system.platform == Platform::windows) {
    // The names up to CUDA 10.0 and from 13.4, and where conda keeps DLLs.
    places.push_back({{extras + "/include"}, extras + "/libx64"});
    places.push_back({{extras + "/include"}, extras + "/lib/x64"});
    places.push_back({{toolkit.include_directory}, toolkit.root + "/bin"});
  }
  for (const std::string& directory : inventory.python.value_or(Python{}).library_directories) {
    const std::string wheel = path::parent(directory);
    // Before CUDA 13 each wheel has a folder of its own, and CUPTI's headers need the runtime's of
    // the same release.
    if (path::file_name(wheel) == "cuda_cupti") {
      places.push_back(
          {{wheel + "/include", path::parent(wheel) + "/cuda_runtime/include"}, directory});
    } else if (path::file_name(wheel) == fmt::format("cu{}", toolkit.version.part(0))) {
      places.push_back({{wheel + "/include"}, directory});
    }
  }
  return places;
}

CauseValues ways_to_get_cupti(const Toolkit& toolkit, const System& system) {
  const int major = toolkit.version.part(0);
  CauseValues values{{"cuda", toolkit.version.release().text()}};
  const bool has_apt = has(system.families, "debian") || has(system.families, "ubuntu");
  if (has(toolkit.origins, ToolkitOrigin::cuready)) {
    values["managed"] = toolkit.version.release().text();
  } else if (has(toolkit.origins, ToolkitOrigin::conda)) {
    values["prefix"] = toolkit.root;
  } else if (has_apt && toolkit.root.starts_with("/usr/local/")) {
    values["package"] = fmt::format("cuda-cupti-{}{}-{}", major >= 11 ? "dev-" : "", major,
                                    toolkit.version.part(1));
  } else if (has_apt && path::is_within(toolkit.root, "/usr")) {
    values["package"] = "libcupti-dev";
  }
  if (major >= 13) {
    values["wheel"] = fmt::format("nvidia-cuda-cupti=={}.*", toolkit.version.release().text());
  } else if (toolkit.version >= Version{11, 7}) {
    values["wheel"] =
        fmt::format("nvidia-cuda-cupti-cu{}=={}.*", major, toolkit.version.release().text());
  }
  return values;
}

}  // namespace

std::optional<Cupti> find_cupti(const HostReader& host, const Toolkit& toolkit,
                                const Inventory& inventory) {
  const std::string library = host.facts().is_windows
                                  ? "cupti64_*.dll"
                                  : fmt::format("libcupti.so.{}*", toolkit.version.part(0));
  const std::vector<CuptiPlace> places = cupti_places(toolkit, inventory);
  std::vector<FindFiles> searches;
  for (const CuptiPlace& place : places) {
    searches.push_back({place.include_directories.front(), "cupti.h"});
    searches.push_back({place.library_directory, library});
  }
  const auto matches = host.ask_each(searches);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const auto& headers = matches[2 * i];
    const auto& libraries = matches[2 * i + 1];
    if (headers && !headers->empty() && libraries && !libraries->empty()) {
      return Cupti{places[i].include_directories, libraries->front().path};
    }
  }
  return std::nullopt;
}

Finding cupti_missing(const Toolkit& toolkit, const Inventory& inventory) {
  std::vector<std::string> evidence;
  for (const CuptiPlace& place : cupti_places(toolkit, inventory)) {
    evidence.push_back(fmt::format("looked in {} and {}", place.include_directories.front(),
                                   place.library_directory));
  }
  return make_finding("cupti-missing", ways_to_get_cupti(toolkit, inventory.system),
                      std::move(evidence));
}

}  // namespace cuready
