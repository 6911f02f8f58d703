#include "remote/sync_report.hpp"

#include <fmt/format.h>

#include "util/text.hpp"

namespace cuready {

std::string render_sync_preview(const SyncResult& sync, const std::string& directory) {
  std::string text = fmt::format("Would send {} ({}) to {}\n", counted(sync.sent.size(), "file"),
                                 format_bytes(sync.bytes), directory);
  for (const std::string& name : sync.sent) {
    text += fmt::format("  send    {}\n", name);
  }
  for (const std::string& name : sync.deleted) {
    text += fmt::format("  delete  {}\n", name);
  }
  return printable(text);
}

Json sync_json(const SyncResult& sync, const std::string& directory) {
  return {{"directory", directory},
          {"sent", sync.sent},
          {"bytes", sync.bytes},
          {"deleted", sync.deleted}};
}

}  // namespace cuready
