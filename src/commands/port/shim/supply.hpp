#pragma once

#include <string>
#include <vector>

#include "commands/port/engine/rule.hpp"
#include "commands/port/shim/shim.hpp"
#include "commands/port/syntax/token.hpp"

namespace cuready::port {

/// One shim's place in a tree: where it already is, or else the deepest folder above its users.
class ShimFile {
 public:
  /// `users` are tokens in the files that will include it; there is at least one.
  ShimFile(const RuleContext& context, const Shim& shim, const NameSet& wanted,
           const std::vector<Token>& users);

  /// How `#include` names it from that file, with the quotes.
  [[nodiscard]] std::string quoted_from(const CodeFile& file) const;
  /// Makes the change also write the header or add to it, if that is needed. Where the header has
  /// been edited and lacks something, the change becomes `manual`.
  void complete(Change& change) const;
  [[nodiscard]] bool is_complete() const { return text_.empty(); }

 private:
  std::string path_;
  const SourceFile* existing_ = nullptr;
  std::string text_;
  bool edited_ = false;
};

/// Gives each file that has one of the `uses` an `#include` of the shim, and the shim the sections
/// for the uses and for `more`.
Changes supply_shim(const RuleContext& context, const Shim& shim, const std::vector<Token>& uses,
                    Grade grade, const std::string& message, NameSet more = {});

}  // namespace cuready::port
