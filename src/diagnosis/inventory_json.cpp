#include "diagnosis/inventory_json.hpp"

#include <nlohmann/json.hpp>

#include "diagnosis/inventory_fields.hpp"
#include "output/json.hpp"

namespace cuready {
namespace {

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;
template <class T>
concept List = std::same_as<T, std::vector<typename T::value_type>>;
template <class T>
concept Map = requires { typename T::mapped_type; };
template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::same_as<T, std::string>;

constexpr Platform last_of(Platform /*type*/) {
  return Platform::jetson;
}
constexpr DriverState last_of(DriverState /*type*/) {
  return DriverState::crashed;
}
constexpr CompilerFamily last_of(CompilerFamily /*type*/) {
  return CompilerFamily::msvc;
}
constexpr ToolkitOrigin last_of(ToolkitOrigin /*type*/) {
  return ToolkitOrigin::conda;
}

template <class T>
Json encode(const T& value) {
  Json json;
  if constexpr (Scalar<T>) {
    json = value;
  } else if constexpr (std::is_enum_v<T>) {
    json = name_of(value);
  } else if constexpr (std::same_as<T, Version>) {
    json = value.size() > 0 ? Json(value.text()) : Json();
  } else if constexpr (std::same_as<T, Arch>) {
    json = value.sm();
  } else if constexpr (Optional<T>) {
    json = value ? encode(*value) : Json();
  } else if constexpr (List<T>) {
    json = Json::array();
    for (const auto& element : value) {
      json.push_back(encode(element));
    }
  } else if constexpr (Map<T>) {
    json = Json::object();
    for (const auto& [key, element] : value) {
      json[key] = element;
    }
  } else {
    for_each_field(value, [&](const char* key, const auto& field) { json[key] = encode(field); });
  }
  return json;
}

template <class T>
std::optional<T> parse_text(const std::string& text) {
  if constexpr (std::is_enum_v<T>) {
    for (int i = 0; i <= static_cast<int>(last_of(T{})); ++i) {
      if (name_of(static_cast<T>(i)) == text) {
        return static_cast<T>(i);
      }
    }
    return std::nullopt;
  } else {
    return T::parse(text);
  }
}

template <class T>
std::optional<T> decode_leaf(const Json& json) {
  if constexpr (Scalar<T>) {
    const Json sample = T{};
    const bool fits = sample.is_number() ? json.is_number_integer() : json.type() == sample.type();
    return fits ? std::optional(json.get<T>()) : std::nullopt;
  } else {
    return json.is_string() ? parse_text<T>(json.get<std::string>()) : std::nullopt;
  }
}

/// Remembers the first key whose value it could not use.
class InventoryReader {
 public:
  template <class T>
  void decode(const Json& json, const std::string& key, T& value) {
    if (json.is_null()) {
      return;
    }
    if constexpr (Scalar<T> || std::is_enum_v<T> || requires { T::parse(""); }) {
      const auto leaf = decode_leaf<T>(json);
      value = expect(leaf.has_value(), key) ? *leaf : value;
    } else if constexpr (Optional<T>) {
      decode(json, key, value.emplace());
    } else if (expect(List<T> ? json.is_array() : json.is_object(), key)) {
      decode_members(json, key, value);
    }
  }

  bool expect(bool condition, const std::string& key) {
    bad_key_ = condition || !bad_key_.empty() ? bad_key_ : key;
    return condition;
  }

  [[nodiscard]] const std::string& bad_key() const { return bad_key_; }

 private:
  template <class T>
  void decode_members(const Json& json, const std::string& key, T& value) {
    if constexpr (List<T>) {
      for (const Json& element : json) {
        decode(element, key, value.emplace_back());
      }
    } else if constexpr (Map<T>) {
      for (const auto& item : json.items()) {
        decode(item.value(), key, value[item.key()]);
      }
    } else {
      for_each_field(value, [&](const char* name, auto& field) {
        if (const auto found = json.find(name); found != json.end()) {
          decode(*found, key + "." + name, field);
        }
      });
    }
  }

  std::string bad_key_;
};

}  // namespace

Json inventory_to_json(const Inventory& inventory) {
  return encode(inventory);
}

Json device_to_json(const Device& device) {
  return encode(device);
}

Result<Inventory> inventory_from_json(const Json& json) {
  Inventory inventory;
  InventoryReader decoder;
  decoder.expect(json.is_object(), "inventory");
  decoder.decode(json, "inventory", inventory);
  for (const Toolkit& toolkit : inventory.toolkits) {
    decoder.expect(!toolkit.origins.empty(), "inventory.toolkits.origins");
    decoder.expect(!toolkit.archs.empty() || !toolkit.problem.empty(), "inventory.toolkits.archs");
  }
  if (!decoder.bad_key().empty()) {
    return failure(ErrorKind::unrecognised, decoder.bad_key() + " is not as cuready writes it");
  }
  return inventory;
}

}  // namespace cuready
