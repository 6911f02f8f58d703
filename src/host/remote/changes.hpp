#pragma once

#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "host/remote/link.hpp"

// The replies to the requests of data/remote/requests.sh that change the machine.
namespace cuready::remote {

/// What a cr_change printed, or why it could not `action` the `path`.
Result<std::string> change_result(Part part, std::string_view action, std::string_view path);

/// As Host::lock(), for an absolute `path`. The lock takes one of the `free` descriptors of the
/// shell, and gives it back. `link` and `free` must outlive it.
Result<std::unique_ptr<FileLock>> lock_over(Link& link, std::set<int>& free,
                                            const std::string& path, Waiting waiting);

}  // namespace cuready::remote
