#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>

#include "model/arch.hpp"
#include "model/finding.hpp"
#include "model/version.hpp"

namespace cuready {

/// Keeps keys in the order written.
using Json = nlohmann::ordered_json;

/// Indented, with a final line end. Malformed UTF-8 becomes U+FFFD.
std::string json_text(const Json& value);

Json json_of(const Finding& finding);
/// Its text, or null.
Json json_of(const std::optional<Version>& version);
/// ["sm_75", "sm_90"].
Json json_of(std::span<const Arch> archs);

}  // namespace cuready
