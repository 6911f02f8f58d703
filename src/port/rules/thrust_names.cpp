#include <fmt/format.h>

#include "port/code/edits.hpp"
#include "port/code/syntax.hpp"
#include "port/rules/rules.hpp"
#include "port/rules/toolkit_names.hpp"
#include "port/shim/supply.hpp"
#include "util/lists.hpp"

namespace cuready::port::rules {
namespace {

/// The whole of `::thrust::name`, `thrust::name` or `name`.
Span qualified_name(Token name) {
  const Token space = qualifier_of(name);
  const bool global = space.previous().is("::") && !qualifier_of(space);
  return {global ? space.previous() : space ? space : name, name.next()};
}

void use_stand_in(const CodeIndex& code, std::string_view name, Changes& changes) {
  // Thrust's names are in lower case and CUB's are not.
  const std::string_view space = name.front() >= 'a' ? "thrust" : "cub";
  for (const Token use : qualified_uses(code, space, name)) {
    const bool may_be_standard = !qualifier_of(use) && space == "thrust" &&
                                 use.file().mentions("std") && !use.file().is_blamed(use);
    if (!may_be_standard) {
      changes.push_back(
          change_at(use, Grade::exact,
                    fmt::format("CUDA 13 removed {}::{}; a stand-in takes its place", space, name),
                    {replace(qualified_name(use), fmt::format("cuready::{}", name))}));
    }
  }
}

/// With explicit types these now take rvalues only. The constructor takes both.
void use_constructor(const CodeIndex& code, std::string_view type, Changes& changes) {
  for (const Token use : qualified_uses(code, "thrust", fmt::format("make_{}", type))) {
    const Token opener = use.next().is("<") ? call_opener(use) : Token();
    const Span types = opener ? Span(use.next().next(), opener.previous()) : Span();
    if (opener && split_typed_list(types).size() == arguments(opener).size()) {
      changes.push_back(
          change_at(use, Grade::exact,
                    fmt::format("thrust::{} with explicit types now rejects lvalues", use.text()),
                    {replace(use, std::string(type))}));
    }
  }
}

}  // namespace

Changes thrust_names(const Context& context) {
  static const Shim shim("cuready_thrust.h");
  Changes changes;
  if (context.target.cuda < Version{13}) {
    return changes;
  }
  std::vector<Token> stand_ins;
  for (const std::string_view name : shim.names(context.target.cuda)) {
    if (name.starts_with("CUB_")) {
      append(stand_ins, toolkit_uses(context.code, name));
    } else {
      use_stand_in(context.code, name, changes);
      append(stand_ins, qualified_uses(context.code, "cuready", name));
    }
  }
  use_constructor(context.code, "pair", changes);
  use_constructor(context.code, "tuple", changes);
  append(changes, supply_shim(context, shim, stand_ins, Grade::exact, "includes cuready_thrust.h"));
  return changes;
}

}  // namespace cuready::port::rules
