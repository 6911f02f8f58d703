#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "commands/port/engine/change.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "commands/port/semantic/expression_types.hpp"

namespace cuready::port {

/// Tells the members of one of the toolkit's structs from a project's own members of the same name,
/// by the declaration of the object before the dot.
class TypedMembers {
 public:
  enum class Owner : std::uint8_t { toolkit, other, unknown };

  TypedMembers(const CodeIndex& code, std::initializer_list<std::string_view> types);

  /// Whose object stands before a member's `.` or `->`, as far as declarations show. A compiler's
  /// error that can only be about this member counts too.
  [[nodiscard]] Owner owner_of(Token member) const;
  /// Each `field` token that follows an object of the type and a `.` or `->`. An unknown object
  /// counts if nothing else has such a field.
  [[nodiscard]] std::vector<Token> accesses(std::string_view field) const;

 private:
  /// The project's classes that declare a member of that name.
  [[nodiscard]] const std::set<std::string_view>& own_classes_with(std::string_view field) const;

  const CodeIndex& code_;
  ExpressionTypes expressions_;
  /// The types, their aliases, and the classes derived from them.
  std::set<std::string_view> types_;
  mutable std::map<std::string_view, std::set<std::string_view>> own_classes_;
};

/// Whether a `.` or `->` and an object come before the token, and no call's `(` after it.
bool is_field_access(Token member);

/// The edits that turn `object.member` into `function(&object` and `rest`. A pointer, or the result
/// of a call, is passed as it is. Comments and directives in between stay.
std::vector<Edit> pass_object_to(std::string_view function, Token member, const std::string& rest);

/// Whether the member is assigned to, or has its address taken.
bool is_written(Token member);

}  // namespace cuready::port
