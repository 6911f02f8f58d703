#pragma once

#include <string>

#include "output/json.hpp"
#include "remote/sync_result.hpp"

namespace cuready {

/// The lines that precede it when the project would be sent to `directory` on a target.
std::string render_sync_preview(const SyncResult& sync, const std::string& directory);
Json sync_json(const SyncResult& sync, const std::string& directory);

}  // namespace cuready
