#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "port/code/code_index.hpp"

namespace cuready::port {

/// Tells the members of one of the toolkit's structs from a project's own members of the same name,
/// by the declaration of the object before the dot.
class TypedMembers {
 public:
  TypedMembers(const CodeIndex& code, std::string_view type);

  /// Each `field` token that follows an object of the type and a `.` or `->`.
  [[nodiscard]] std::vector<Token> accesses(std::string_view field) const;
  /// Whether the `.` or `->` follows an object of the type, as far as declarations show.
  [[nodiscard]] bool is_declared_object(Token dot) const;

 private:
  void add_declarations(Token type);
  [[nodiscard]] bool names_type(Span tokens) const;

  const CodeIndex& code_;
  std::string_view type_;
  /// The type and its aliases.
  std::set<std::string_view> types_;
  /// Variables, members and functions that are declared with it anywhere in the tree.
  std::set<std::string_view> objects_;
};

/// The object before a `.` or `->`, as an expression for its address; a call's result as it is.
std::string address_before(Token dot);

/// Whether the member is assigned to, or has its address taken.
bool is_written(Token member);

}  // namespace cuready::port
