#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "host/host.hpp"

// Changes to the local disk. host/host.hpp gives the contracts.
namespace cuready::posix {

Result<void> write_file(const std::string& path, std::string_view bytes, bool executable);
Result<void> make_directories(const std::string& path);
Result<std::string> make_unique_directory(const std::string& prefix);
Result<void> make_link(const std::string& path, const std::string& target);
Result<void> rename(const std::string& from, const std::string& to);
Result<void> remove(const std::string& path);
Result<void> remove_tree(const std::string& path);
Result<std::unique_ptr<FileLock>> lock(const std::string& path, Waiting waiting);

}  // namespace cuready::posix
