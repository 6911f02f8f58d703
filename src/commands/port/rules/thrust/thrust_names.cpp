#include <fmt/format.h>

#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/shim/supply.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {
namespace {

constexpr std::string_view pinned_allocator = "pinned_allocator";

/// Thrust's names are in lower case and CUB's are not.
std::string_view namespace_of(std::string_view name) {
  if (name == pinned_allocator) {
    return "experimental";
  }
  return name.front() >= 'a' ? "thrust" : "cub";
}

/// CUB's device-wide functions no longer end in `bool debug_synchronous`.
void drop_debug_flags(const CodeIndex& code, Changes& changes) {
  for (const std::string_view algorithm : code.identifiers("Device")) {
    for (const Token use : project_defines(code, algorithm)
                               ? std::vector<Token>()
                               : qualified_uses(code, "cub", algorithm)) {
      const Token function = use.next().is("::") ? use.next().next() : Token();
      const std::vector<TokenSpan> given = arguments(call_opener(function));
      // The seventh argument of Reduce is its initial value.
      const std::size_t fewest = function.is("Reduce") ? 9 : 6;
      if (given.size() >= fewest && given.back().size() == 1 &&
          (given.back().find({"true", "false"}) ||
           contains(to_lower(given.back().text()), "debug"))) {
        changes.push_back(change_at(
            function, Grade::exact, "CUB has no debug_synchronous argument any more",
            {replace(TokenSpan(given.back().first().previous(), given.back().stop()), "")}));
      }
    }
  }
}

/// Nor does the constructor of its allocator end in `bool debug`.
void drop_allocator_flag(const CodeIndex& code, Changes& changes) {
  constexpr std::string_view allocator = "CachingDeviceAllocator";
  constexpr std::size_t with_flag = 6;
  for (const Token use :
       project_defines(code, allocator) ? std::vector<Token>() : code.find(allocator)) {
    const std::vector<TokenSpan> given =
        arguments(call_opener(use.next().is_identifier() ? use.next() : use));
    if (given.size() == with_flag) {
      changes.push_back(change_at(
          use, Grade::exact, "CUB's allocator has no debug argument any more",
          {replace(TokenSpan(given.back().first().previous(), given.back().stop()), "")}));
    }
  }
}

/// Before CUB 1.5 a reduction had no initial value. The named reductions still need none.
void name_reductions(const CodeIndex& code, Changes& changes) {
  constexpr std::size_t without_initial_value = 6;
  for (const Token use : qualified_uses(code, "cub", "DeviceReduce")) {
    const Token function = use.next().next();
    const std::vector<TokenSpan> given = arguments(call_opener(function));
    if (!function.is("Reduce") || given.size() != without_initial_value) {
      continue;
    }
    const TokenSpan operation = given.back();
    const Token functor = operation.last().partner().previous();
    if (functor.is_any({"Sum", "Min", "Max"}) && !project_defines(code, functor.text())) {
      changes.push_back(change_at(
          function, Grade::exact,
          fmt::format("Reduce now takes an initial value, and {} needs none", functor.text()),
          {replace(function, std::string(functor.text())),
           replace(TokenSpan(operation.first().previous(), operation.stop()), "")}));
    } else {
      changes.push_back(change_at(function, Grade::manual,
                                  "Reduce now takes an initial value after the operator; pass the "
                                  "one that leaves every value as it is"));
    }
  }
}

/// Thrust 1.9.4 changed the default, so a vector that spells out the old one is another type.
void drop_former_allocator(const CodeIndex& code, Changes& changes) {
  for (const Token use : qualified_uses(code, "thrust", "device_malloc_allocator")) {
    const TokenSpan type = operand_ending_at(use);
    const Token closer = after_angles(use.next()).previous();
    const TokenSpan before(statement_start(use), type.first());
    const bool closes_both = closer.is(">>");
    if (type.first().previous().is(",") && before.has("device_vector") &&
        (closes_both || closer.next().is(">"))) {
      changes.push_back(change_at(
          use, Grade::exact, "device_malloc_allocator is no longer a device_vector's default",
          {replace(TokenSpan(type.first().previous(), closer.next()), closes_both ? ">" : "")}));
    }
  }
}

void use_stand_in(const CodeIndex& code, std::string_view name, Changes& changes) {
  const std::string_view space = namespace_of(name);
  for (const Token use : qualified_uses(code, space, name)) {
    const bool may_be_standard = !qualifier_of(use) && space == "thrust" &&
                                 use.file().mentions("std") && !use.file().is_blamed(use);
    if (!may_be_standard) {
      changes.push_back(change_at(
          use, Grade::exact, fmt::format("{}::{} is gone; a stand-in takes its place", space, name),
          {replace(operand_ending_at(use), fmt::format("cuready::{}", name))}));
    }
  }
}

/// With explicit types these now take rvalues only. The constructor takes both.
void use_constructor(const CodeIndex& code, std::string_view type, Changes& changes) {
  for (const Token use : qualified_uses(code, "thrust", fmt::format("make_{}", type))) {
    const Token opener = use.next().is("<") ? call_opener(use) : Token();
    const TokenSpan types = opener ? TokenSpan(use.next().next(), opener.previous()) : TokenSpan();
    if (opener && split_typed_list(types).size() == arguments(opener).size()) {
      changes.push_back(
          change_at(use, Grade::exact,
                    fmt::format("thrust::{} with explicit types now rejects lvalues", use.text()),
                    {replace(use, std::string(type))}));
    }
  }
}

}  // namespace

Changes thrust_names(const RuleContext& context) {
  static const Shim shim("cuready_thrust.h");
  Changes changes;
  if (context.target.cuda >= Version{11}) {
    name_reductions(context.code, changes);
    drop_former_allocator(context.code, changes);
  }
  if (context.target.cuda < Version{12}) {
    return changes;
  }
  std::vector<Token> stand_ins;
  const bool cccl_3 = context.target.cuda >= Version{13};
  for (const std::string_view name :
       cccl_3 ? shim.names(context.target.cuda) : NameSet{pinned_allocator}) {
    if (name.starts_with("CUB_")) {
      append(stand_ins, toolkit_uses(context.code, name));
    } else {
      use_stand_in(context.code, name, changes);
      append(stand_ins, qualified_uses(context.code, "cuready", name));
    }
  }
  if (cccl_3) {
    use_constructor(context.code, "pair", changes);
    use_constructor(context.code, "tuple", changes);
    drop_debug_flags(context.code, changes);
    drop_allocator_flag(context.code, changes);
  }
  append(changes, supply_shim(context, shim, stand_ins, Grade::exact, "includes cuready_thrust.h"));
  return changes;
}

}  // namespace cuready::port::rules
