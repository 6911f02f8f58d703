#include "commands/port/build_rules/architectures/arch_tests.hpp"

#include <fmt/format.h>

#include <set>

#include "util/lists.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

/// The statements that see one variable.
class VariableUsers {
 public:
  VariableUsers(const BuildIndex& index, const BuildFile& file, std::string_view variable)
      : named_(fmt::format(R"(\b{}\b)", variable)) {
    const Regex computed(fmt::format(R"(\$[({{](\w+)\$[({{]{}[)}}][)}}])", variable));
    for (const BuildFile* member : index.scope_of(file)) {
      for (const BuildStatement& statement : member->statements()) {
        statements_.push_back(&statement);
        for (const Match& match : computed.search_all(statement.text)) {
          prefixes_.emplace(match[1]);
        }
      }
    }
  }

  /// Each place at which a choice is tied to the value.
  [[nodiscard]] std::vector<std::pair<const BuildFile*, std::string_view>> choices_for(
      std::string_view value) const {
    static const Regex order(R"(\s-(?:[gl][te])\s|GREATER|LESS|[<>])");
    const Regex literal(fmt::format(R"((?<![\w.])\Q{}\E(?![\w.]))", value));
    std::vector<std::pair<const BuildFile*, std::string_view>> places;
    for (const BuildStatement* statement : statements_) {
      const std::string_view name = statement->variable;
      if (name.ends_with(value) && prefixes_.contains(name.substr(0, name.size() - value.size()))) {
        places.emplace_back(statement->file, name.substr(name.size() - value.size()));
      }
      const bool is_test =
          statement->role == StatementRole::condition || contains(statement->text, "$(if ");
      if (is_test && named_.search(statement->text) && !order.search(statement->text)) {
        for (const Match& match : literal.search_all(statement->text)) {
          places.emplace_back(statement->file, match[0]);
        }
      }
    }
    return places;
  }

 private:
  Regex named_;
  std::vector<const BuildStatement*> statements_;
  /// The `FLAGS_` of each `$(FLAGS_$(ARCH))`.
  std::set<std::string_view> prefixes_;
};

}  // namespace

std::vector<Edit> keep_choices(const BuildIndex& index, const BuildFile& file,
                               std::string_view variable, std::string_view old,
                               std::string_view value) {
  static const Regex plain(R"(\w+)");
  std::vector<Edit> edits;
  if (!plain.match(variable)) {
    return edits;
  }
  const VariableUsers users(index, file, variable);
  if (users.choices_for(value).empty()) {
    for (const auto& [holder, text] : users.choices_for(old)) {
      edits.push_back(replace(*holder, text, std::string(value)));
    }
  }
  return edits;
}

}  // namespace cuready::port::build
