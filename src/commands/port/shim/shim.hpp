#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/version.hpp"

namespace cuready::port {

using NameSet = std::set<std::string_view>;

/// A header of data/port/shims, cut into sections as the README there describes.
class Shim {
 public:
  explicit Shim(std::string_view file_name);

  [[nodiscard]] const std::string& file_name() const { return file_name_; }
  /// The names that it provides and that this toolkit lacks.
  [[nodiscard]] NameSet names(const Version& cuda) const;
  /// The header with the sections that these names need. Other names are ignored.
  [[nodiscard]] std::string render(NameSet wanted) const;
  /// The names whose sections stand, unchanged, in a header that was rendered earlier.
  [[nodiscard]] NameSet names_in(std::string_view header) const;

 private:
  struct Section {
    /// None for a section that is always written.
    std::vector<std::string_view> names;
    Version since;
    std::string text;
    /// The identifiers in the text.
    NameSet uses;
  };

  std::string file_name_;
  std::vector<Section> sections_;
};

}  // namespace cuready::port
