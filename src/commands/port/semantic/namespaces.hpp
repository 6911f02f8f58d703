#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "commands/port/semantic/code_index.hpp"

/// Which namespaces a tree opens, and by which names.
namespace cuready::port {

/// `using namespace a::b;`
struct UsingDirective {
  /// The namespace's last component, `b`.
  Token space;
  /// From `using` to the `;`.
  TokenSpan whole;
};

/// All those of the tree, file by file.
const std::vector<UsingDirective>& using_directives(const CodeIndex& code);

/// Those that open the namespace, by its own name or by an alias.
std::vector<UsingDirective> using_directives(const CodeIndex& code, std::string_view space);

/// Whether a using-directive or a using-declaration, anywhere, lets `space::name` go unqualified.
bool is_brought_in(const CodeIndex& code, std::string_view space, std::string_view name);

/// The namespace, and each name that `namespace t = thrust;` gives it.
std::set<std::string_view> namespace_spellings(const CodeIndex& code, std::string_view space);

}  // namespace cuready::port
