#pragma once

#include <functional>
#include <memory>
#include <string>

#include "host/console.hpp"
#include "host/host.hpp"

namespace cuready::remote {

/// A folder on a target that no other command uses while this lives. It must not outlive its host.
struct FolderLease {
  std::string folder;
  std::shared_ptr<FileLock> lock;
};

/// Takes the first free folder of `stem`, `stem`-2, `stem`-3 and so on. A folder is free if nobody
/// holds the lock whose path is its own with `lock_suffix`, and `is_reserved` does not say
/// otherwise. Where the disk has no locks, it makes a new folder.
Result<FolderLease> lease_folder(Host& target, Console& console, const std::string& stem,
                                 const std::string& lock_suffix,
                                 const std::function<bool(const std::string&)>& is_reserved = {});

}  // namespace cuready::remote
