#include "host/scratch_directory.hpp"

#include <tuple>

#include "host/folders.hpp"
#include "host/native/local_host.hpp"

namespace cuready {
namespace {

constexpr std::string_view scratch_lock_suffix = ".scratch-lock";

std::string scratch_lock_of(const std::string& directory) {
  return directory + std::string(scratch_lock_suffix);
}

}  // namespace

Result<std::unique_ptr<ScratchDirectory>> ScratchDirectory::create(Host& host,
                                                                   const std::string& prefix) {
  auto path = host.make_unique_directory(prefix);
  if (!path) {
    return failure(path.error());
  }
  return std::make_unique<ScratchDirectory>(host, std::move(*path));
}

Result<std::unique_ptr<ScratchDirectory>> ScratchDirectory::create(Host& host) {
  const std::string prefix = folders_of(host.facts()).temporary + "/cuready-";
  if (!native::is_local(host)) {
    return create(host, prefix);
  }
  for (const std::string& abandoned : abandoned_scratch_directories(host)) {
    std::ignore = remove_scratch_directory(host, abandoned);
  }
  return create(host, prefix).map([&](std::unique_ptr<ScratchDirectory> scratch) {
    // The lock gets its name once it is held, so that no other process ever finds it free. Where
    // that fails the directory still serves, and is never taken for abandoned.
    const std::string draft = scratch->path_ + "/lock";
    if (auto lock = host.lock(draft, Waiting::fail_at_once);
        lock && host.rename(draft, scratch_lock_of(scratch->path_))) {
      scratch->lock_ = std::move(*lock);
    }
    return scratch;
  });
}

ScratchDirectory::~ScratchDirectory() {
  if (host_->remove_tree(path_) && lock_ != nullptr) {
    std::ignore = host_->remove(scratch_lock_of(path_));
  }
}

std::vector<std::string> abandoned_scratch_directories(Host& host) {
  std::vector<std::string> directories;
  const auto locks =
      host.ask(FindFiles{folders_of(host.facts()).temporary, scratch_lock_of("cuready-*")});
  for (const FileInfo& file : locks.value_or(std::vector<FileInfo>())) {
    if (file.is_link || !file.writable) {
      continue;
    }
    if (const auto lock = host.lock(file.path, Waiting::fail_at_once); lock && *lock != nullptr) {
      directories.push_back(file.path.substr(0, file.path.size() - scratch_lock_suffix.size()));
    }
  }
  return directories;
}

Result<void> remove_scratch_directory(Host& host, const std::string& path) {
  return host.remove_tree(path).and_then([&] { return host.remove(scratch_lock_of(path)); });
}

}  // namespace cuready
