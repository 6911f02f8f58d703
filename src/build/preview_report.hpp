#pragma once

#include <string>

#include "build/preview_result.hpp"
#include "model/sync_result.hpp"
#include "output/report.hpp"

namespace cuready {

Report preview_report(const BuildPreview& preview);

/// The lines that precede it when the project would be sent to `directory` on a target.
std::string render_sync_preview(const SyncResult& sync, const std::string& directory);
Json sync_json(const SyncResult& sync, const std::string& directory);

}  // namespace cuready
