#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace cuready {

/// A GPU architecture, as a compute capability or as a compile target.
struct Arch {
  enum class Suffix : std::uint8_t {
    none,
    family,    ///< "f": this capability and later ones of the same family.
    specific,  ///< "a": this capability alone.
  };

  /// Ten times the major capability plus the minor: 75, 120.
  int number = 0;
  Suffix suffix = Suffix::none;

  /// Reads "sm_75", "sm75", "compute_75", "75", "7.5" and "sm_90a". It checks the form only, not
  /// that NVIDIA has made such a GPU.
  static std::optional<Arch> parse(std::string_view text);

  [[nodiscard]] int major_part() const { return number / 10; }
  [[nodiscard]] int minor_part() const { return number % 10; }
  /// Without its suffix.
  [[nodiscard]] Arch plain() const { return {.number = number}; }

  [[nodiscard]] std::string digits() const;   ///< "90a"
  [[nodiscard]] std::string sm() const;       ///< "sm_90a"
  [[nodiscard]] std::string compute() const;  ///< "compute_90a"
  [[nodiscard]] std::string dotted() const;   ///< "9.0a"

  auto operator<=>(const Arch&) const = default;
};

/// "sm_75, sm_90".
std::string join_archs(std::span<const Arch> archs, std::string_view separator = ", ");

}  // namespace cuready
