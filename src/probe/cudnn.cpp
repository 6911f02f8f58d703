#include "probe/cudnn.hpp"

#include <algorithm>

#include "host/conventions.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

std::optional<Version> parse_cudnn_version(std::string_view header) {
  static const Regex part(R"(^#define CUDNN_(?:MAJOR|MINOR|PATCHLEVEL)\s+(\d+))");
  std::vector<std::string> parts;
  for (const Match& match : part.search_all(header)) {
    parts.emplace_back(match[1]);
  }
  return Version::parse(join(parts, "."));
}

/// Up to cuDNN 7 the version is in cudnn.h, and later in cudnn_version.h. Debian's packages add a
/// suffix such as _v9, and link the plain names to one of them.
void read_cudnn_directory(Survey& survey, const std::vector<FileInfo>& headers,
                          std::vector<Cudnn>& cudnns) {
  static const Regex versioned(R"(cudnn(?:_version)?(?:_v\d+)?\.h)");
  const bool is_split = std::ranges::any_of(headers, [](const FileInfo& header) {
    return path::file_name(header.path).starts_with("cudnn_version");
  });
  for (const FileInfo& header : headers) {
    if (!versioned.match(path::file_name(header.path))) {
      continue;
    }
    survey.if_readable(header.path, [&cudnns, header, is_split](const std::string& text) {
      const auto version = parse_cudnn_version(text);
      if ((version || !is_split) &&
          std::ranges::count(cudnns, header.real_path, &Cudnn::header) == 0) {
        cudnns.push_back({.header = header.real_path, .version = version});
      }
    });
  }
}

void search_cudnn_directory(Survey& survey, const std::string& directory,
                            std::vector<Cudnn>& cudnns) {
  survey.ask(FindFiles{directory, "cudnn*.h"}, [&](const FindFiles::Answer& headers) {
    if (headers) {
      read_cudnn_directory(survey, *headers, cudnns);
    }
  });
}

/// cuDNN 9's installer makes a folder for each CUDA under include.
void search_cudnn_installs(Survey& survey, std::vector<Cudnn>& cudnns) {
  const std::string top = path_variable(survey.facts(), "PROGRAMFILES") + "/NVIDIA/CUDNN";
  for (const char* pattern : {"v*/include/cudnn.h", "v*/include/*/cudnn.h"}) {
    survey.for_each({top, pattern}, [&survey, &cudnns](const FileInfo& header) {
      search_cudnn_directory(survey, path::parent(header.path), cudnns);
    });
  }
}

}  // namespace

void probe_cudnn(Survey& survey, Inventory& inventory) {
  const HostFacts& facts = survey.facts();
  std::vector<std::string> directories;
  for (const Toolkit& toolkit : inventory.toolkits) {
    if (!toolkit.include_directory.empty()) {
      add_once(directories, toolkit.include_directory);
      add_once(directories, toolkit.root + "/include");
    }
  }
  if (const std::string conda = path_variable(facts, "CONDA_PREFIX"); !conda.empty()) {
    add_once(directories, conda + (facts.is_windows ? "/Library/include" : "/include"));
  }
  if (facts.is_windows) {
    search_cudnn_installs(survey, inventory.cudnns);
  } else {
    add_once<std::string>(directories, "/usr/local/include");
    add_once<std::string>(directories, "/usr/include");
    add_once(directories, "/usr/include/" + facts.cpu + "-linux-gnu");
  }
  for (const std::string& directory : directories) {
    search_cudnn_directory(survey, directory, inventory.cudnns);
  }
}

}  // namespace cuready
