#include "host/scratch_directory.hpp"

#include <tuple>

#include "host/folders.hpp"
#include "host/native/local_host.hpp"
#include "util/path.hpp"

namespace cuready {
namespace {

constexpr std::string_view scratch_lock_suffix = ".scratch-lock";

std::string scratch_lock_of(const std::string& directory) {
  return directory + std::string(scratch_lock_suffix);
}

}  // namespace

Result<std::unique_ptr<ScratchDirectory>> ScratchDirectory::create(Host& host,
                                                                   const std::string& prefix) {
  const bool is_local = native::is_local(host);
  if (is_local) {
    for (const std::string& abandoned : abandoned_scratch_directories(host, prefix)) {
      std::ignore = remove_scratch_directory(host, abandoned);
    }
  }
  auto path = host.make_unique_directory(prefix);
  if (!path) {
    return failure(path.error());
  }
  auto scratch = std::make_unique<ScratchDirectory>(host, *path);
  // The lock gets its name once it is held, so that no other process ever finds it free. Where
  // that fails the directory still serves, and is never taken for abandoned.
  const std::string draft = *path + "/" + std::string(scratch_lock_suffix);
  if (auto lock = is_local ? host.lock(draft, Waiting::fail_at_once) : nullptr;
      lock && *lock != nullptr && host.rename(draft, scratch_lock_of(*path))) {
    scratch->lock_ = std::move(*lock);
  }
  return scratch;
}

Result<std::unique_ptr<ScratchDirectory>> ScratchDirectory::create(Host& host) {
  return create(host, temporary_scratch_prefix(host.facts()));
}

ScratchDirectory::~ScratchDirectory() {
  if (host_->remove_tree(path_) && lock_ != nullptr) {
    std::ignore = host_->remove(scratch_lock_of(path_));
  }
}

std::vector<std::string> abandoned_scratch_directories(Host& host, const std::string& prefix) {
  std::vector<std::string> directories;
  const auto locks = host.ask(
      FindFiles{path::parent(prefix), scratch_lock_of(std::string(path::file_name(prefix)) + "*")});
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

std::string temporary_scratch_prefix(const HostFacts& facts) {
  return folders_of(facts).temporary + "/cuready-";
}

Result<void> remove_scratch_directory(Host& host, const std::string& path) {
  return host.remove_tree(path).and_then([&] { return host.remove(scratch_lock_of(path)); });
}

}  // namespace cuready
