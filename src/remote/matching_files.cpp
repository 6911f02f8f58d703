#include "remote/matching_files.hpp"

#include "remote/manifest.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"

namespace cuready::remote {

Result<std::vector<FileInfo>> matching_files(const HostReader& target, const FindFiles& search) {
  auto matches = target.ask(search);
  if (!matches) {
    return matches;
  }
  std::vector<FileInfo> files;
  std::vector<ListTree> trees;
  for (const FileInfo& match : *matches) {
    if (match.kind == FileKind::directory) {
      trees.push_back({.root = match.path, .skipped = {".git"}});
    } else {
      files.push_back(match);
    }
  }
  for (ListTree::Answer& listing : target.ask_each(trees)) {
    if (!listing) {
      return listing;
    }
    append(files, std::move(*listing));
  }
  std::erase_if(files, [](const FileInfo& file) { return file.kind != FileKind::regular; });
  return files;
}

Result<std::string> fetched_path(const HostFacts& local, const std::string& directory,
                                 const std::string& name) {
  if (!stays_inside(name) || (local.is_windows && name.find_first_of("\\:") != std::string::npos)) {
    return failure(ErrorKind::failed, "cannot fetch " + name + ": no file here can have that name");
  }
  return path::join(directory, name);
}

}  // namespace cuready::remote
