#include "host/scratch_directory.hpp"

#include <tuple>

#include "host/folders.hpp"

namespace cuready {

Result<std::unique_ptr<ScratchDirectory>> ScratchDirectory::create(Host& host,
                                                                   const std::string& prefix) {
  auto path = host.make_unique_directory(prefix);
  if (!path) {
    return failure(path.error());
  }
  return std::make_unique<ScratchDirectory>(host, std::move(*path));
}

Result<std::unique_ptr<ScratchDirectory>> ScratchDirectory::create(Host& host) {
  return create(host, folders_of(host.facts()).temporary + "/cuready-");
}

ScratchDirectory::~ScratchDirectory() {
  std::ignore = host_->remove_tree(path_);
}

}  // namespace cuready
