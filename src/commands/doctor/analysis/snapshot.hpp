#pragma once

#include <string>
#include <string_view>

#include "commands/doctor/analysis/redaction.hpp"
#include "model/inventory.hpp"
#include "util/result.hpp"

namespace cuready {

/// An inventory as JSON that is fit for a public bug report: user and host names and GPU UUIDs are
/// replaced, the same way everywhere, so that it still gives the same diagnosis.
std::string write_snapshot(const Inventory& inventory, const Identity& identity);

/// Takes it as people pass it on: with a BOM or CRLF, in UTF-16, or inside a Markdown fence.
/// `name` is for messages.
Result<Inventory> read_snapshot(std::string_view bytes, std::string_view name);

}  // namespace cuready
