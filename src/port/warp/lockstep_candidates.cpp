#include <map>

#include "port/code/syntax.hpp"
#include "port/warp/effects.hpp"
#include "port/warp/lockstep.hpp"
#include "util/lists.hpp"

namespace cuready::port {
namespace {

/// The names declared with this `volatile` or `__shared__`.
std::vector<Token> qualified_variables(Token qualifier) {
  const Token opener = qualifier.enclosing();
  const bool parameter = opener.is("(");
  std::vector<Token> names =
      declared_variables({qualifier, parameter ? opener.partner() : statement_end(qualifier)});
  names.resize(parameter && !names.empty() ? 1 : names.size());
  return names;
}

void add_lockstep_candidates(const CodeFile& file, std::vector<LockstepCandidate>& candidates) {
  std::vector<Token> qualifiers = file.find("volatile");
  append(qualifiers, file.find("__shared__"));
  std::map<const Definition*, std::vector<Token>> by_function;
  std::map<std::string_view, Token> at_file_scope;
  for (const Token qualifier : qualifiers) {
    const Definition* function = file.definition_at(qualifier);
    for (const Token name : qualified_variables(qualifier)) {
      if (function != nullptr) {
        by_function[function].push_back(name);
      } else if (!qualifier.enclosing()) {
        at_file_scope.emplace(name.text(), name);
      }
    }
  }
  for (const Definition& function : file.definitions()) {
    if (qualifiers.empty() || !function.specifiers().find({"__device__", "__global__"}) ||
        !file.reaches_device(function.name) || function.body.has("__syncwarp")) {
      continue;
    }
    std::vector<Token>& arrays = by_function[&function];
    for (const Token token : function.body) {
      if (const auto global = at_file_scope.find(token.text()); global != at_file_scope.end()) {
        add_once(arrays, global->second);
      }
    }
    if (!arrays.empty()) {
      candidates.push_back({&function, arrays});
    }
  }
}

}  // namespace

std::vector<LockstepCandidate> lockstep_candidates(const CodeIndex& code) {
  std::vector<LockstepCandidate> candidates;
  for (const CodeFile* file : code.files()) {
    add_lockstep_candidates(*file, candidates);
  }
  return candidates;
}

}  // namespace cuready::port
