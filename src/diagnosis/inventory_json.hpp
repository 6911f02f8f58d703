#pragma once

#include <nlohmann/json_fwd.hpp>

#include "model/inventory.hpp"
#include "util/result.hpp"

namespace cuready {

/// The form in which snapshots and `--json` hold an inventory. Keys are only ever added.
nlohmann::ordered_json inventory_to_json(const Inventory& inventory);
nlohmann::ordered_json device_to_json(const Device& device);

/// An absent key leaves its default, and an unknown one is ignored. An error names the key.
Result<Inventory> inventory_from_json(const nlohmann::ordered_json& json);

}  // namespace cuready
