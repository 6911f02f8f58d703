#pragma once

#include <optional>
#include <string>
#include <vector>

#include "output/json.hpp"

namespace cuready {

/// Null for "".
inline Json json_or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

template <class T>
Json json_or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

/// An array, even of no items.
template <class Item>
Json json_list(const std::vector<Item>& items, Json (*convert)(const Item&)) {
  Json list = Json::array();
  for (const Item& item : items) {
    list.push_back(convert(item));
  }
  return list;
}

}  // namespace cuready
