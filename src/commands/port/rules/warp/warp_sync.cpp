#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "commands/port/rules/language/pasted_names.hpp"
#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/rules/warp/warp_intrinsics.hpp"
#include "commands/port/shim/supply.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/including.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "commands/port/warp/convergence.hpp"
#include "util/lists.hpp"

namespace cuready::port::rules {
namespace {

/// Whether the project has already given its own overload a `_sync` twin.
bool has_sync_twin(const Definition& overload) {
  const std::string twin = std::string(overload.name.text()) + "_sync";
  return std::ranges::any_of(overload.name.file().definitions(), [&](const Definition& other) {
    return other.name.is(twin) && other.specifiers().compact() == overload.specifiers().compact() &&
           TokenSpan::inside(other.parameters)
               .compact()
               .ends_with(TokenSpan::inside(overload.parameters).compact());
  });
}

bool is_generic_shuffle(const Definition& definition) {
  return definition.specifiers().has("template") && definition.name.text().starts_with("__shfl");
}

/// The project supplies the old name by way of the new one. Under the new name, this function would
/// collide with the built-in or call itself.
bool wraps_sync_form(const Definition& definition) {
  if (definition.is_macro() || !is_old_intrinsic(definition.name) || repeats_built_in(definition)) {
    return false;
  }
  const Token call = definition.body.find({std::string(definition.name.text()) + "_sync"});
  const std::vector<TokenSpan> given =
      call ? arguments(call_opener(call)) : std::vector<TokenSpan>();
  const std::vector<Token> parameters = definition.parameter_names();
  if (given.size() < 2 || parameters.empty()) {
    return false;
  }
  return is_generic_shuffle(definition) || !definition.name.text().starts_with("__shfl") ||
         given[1].compact() == parameters[0].text();
}

/// A call of a vote reaches the built-in whatever the project defines.
bool serves_call(const CodeIndex& code, const Definition& definition, Token use) {
  return wraps_sync_form(definition) && is_generic_shuffle(definition) &&
         definition.name.file().reaches_device(definition.name) &&
         is_or_includes(code, use.file(), definition.name.file());
}

/// The project's own `__shfl` for a type of its own, which follows the built-in to its new name.
bool is_own_overload(const Definition* definition) {
  return definition != nullptr && !definition->is_macro() && is_old_intrinsic(definition->name) &&
         !is_method(definition->name) && !has_sync_twin(*definition);
}

Change add_mask_argument(Token name, const WarpMask& mask, const std::string& summary) {
  Change change = change_at(name, mask.grade(), mask.explain(summary), mask.edits);
  change.edits.push_back(insert_after(name, "_sync"));
  change.edits.push_back(prepend_argument(call_opener(name), mask.expression));
  return change;
}

/// `#define SHUFFLE __shfl` takes arguments from now on.
Change give_alias_arguments(const Definition& alias, const WarpMask& mask,
                            const std::string& summary) {
  return change_at(
      alias.body.first(), mask.grade(), mask.explain(summary),
      {insert_after(alias.name, "(...)"),
       insert_after(alias.body.first(), fmt::format("_sync({}, __VA_ARGS__)", mask.expression))});
}

/// Whether it is the project's own function or macro that is meant, or the code is not compiled.
bool keeps_its_name(const CodeIndex& code, Token use) {
  const Definition* around = use.file().definition_at(use);
  if (!is_free_name(use) || is_in_guard(use) || !use.file().reaches_device(use) ||
      use.previous().is("define")) {
    return true;
  }
  if (around != nullptr && around->name == use &&
      (has_sync_twin(*around) || wraps_sync_form(*around))) {
    return true;
  }
  if (around != nullptr &&
      (repeats_built_in(*around) || around->name.is(std::string(use.text()) + "_sync"))) {
    return true;
  }
  return !use.file().is_blamed(use) &&
         std::ranges::any_of(code.definitions(use.text()), [&](const Definition* own) {
           return own->is_macro() || serves_call(code, *own, use) ||
                  (is_method(own->name) && around != nullptr && is_method(around->name));
         });
}

std::optional<Change> add_mask(Convergence& convergence, Token use) {
  const Definition* around = use.file().definition_at(use);
  const std::string summary = fmt::format("{0} is now {0}_sync", use.text());
  if (is_declared_here(use) && call_opener(use)) {
    return add_mask_argument(use, {.expression = fmt::format("unsigned {}", mask_parameter)},
                             "this overload takes a mask, as the built-in now does");
  }
  if (call_opener(use)) {
    return add_mask_argument(
        use,
        is_own_overload(around) ? WarpMask{std::string(mask_parameter)} : convergence.mask_at(use),
        summary);
  }
  if (around != nullptr && around->is_macro() && !around->parameters && around->body.size() == 1) {
    return give_alias_arguments(*around, convergence.mask_at(use), summary);
  }
  if (use.text().starts_with("__shfl")) {
    return change_at(use, Grade::manual,
                     summary +
                         ", whose first argument is the mask of the "
                         "lanes that take part; add it where this is called");
  }
  return std::nullopt;
}

/// `#define VOTE(kind, p) __##kind(p)`, given the names that its calls make of it.
Change add_mask_to_pasted(Convergence& convergence, const std::vector<PastedName>& names) {
  const TokenSpan chain = names.front().chain;
  const std::string summary = "the shuffles or votes that this macro names now end in _sync";
  const auto is_old = [](const PastedName& pasted) { return has(old_intrinsics, pasted.name); };
  if (!chain.stop().is("(") || !std::ranges::all_of(names, is_old)) {
    return change_at(chain.first(), Grade::manual,
                     summary + "; write those calls out, and port again");
  }
  const WarpMask mask = convergence.mask_at(chain.first());
  Change change = change_at(chain.first(), mask.grade(), mask.explain(summary), mask.edits);
  change.edits.push_back(insert_after(chain.last(), "##_sync"));
  change.edits.push_back(prepend_argument(chain.stop(), mask.expression));
  return change;
}

void add_masks_to_pasted(const CodeIndex& code, Convergence& convergence, Changes& changes) {
  std::map<Token, std::vector<PastedName>> by_chain;
  for (PastedName& pasted : pasted_names(code, {"__", "__shfl", "__shfl_"})) {
    if (pasted.argument.file().reaches_device(pasted.argument)) {
      by_chain[pasted.chain.first()].push_back(std::move(pasted));
    }
  }
  const auto is_built_in = [&](const PastedName& pasted) {
    return has(old_intrinsics, pasted.name) && code.definitions(pasted.name).empty();
  };
  for (const auto& [start, names] : by_chain) {
    if (start.file().reaches_device(start) && std::ranges::any_of(names, is_built_in)) {
      changes.push_back(add_mask_to_pasted(convergence, names));
    }
  }
}

/// `any(x)` is the toolkit's short name for `__any(bool(x))`, which the next pass then ports.
void spell_out_votes(const CodeIndex& code, Changes& changes) {
  for (const std::string_view name : {"any", "all", "ballot"}) {
    for (const Token use :
         code.definitions(name).empty() ? toolkit_uses(code, name) : std::vector<Token>()) {
      const bool other_library =
          std::ranges::any_of(use.file().find("namespace"), [](Token keyword) {
            return keyword.previous().is("using") && !keyword.next().is("std");
          });
      if (is_device_only(use) && arguments(use.next().is("(") ? use.next() : Token()).size() == 1 &&
          !other_library) {
        changes.push_back(change_at(use, Grade::exact, fmt::format("{0}() is __{0}()", name),
                                    {insert_before(use, "__"), insert_after(use.next(), "bool("),
                                     insert_before(use.next().partner(), ")")}));
      }
    }
  }
}

}  // namespace

Changes warp_sync(const RuleContext& context) {
  static const Shim shim("cuready_warp.h");
  Changes changes;
  if (!has_independent_lanes(context.target)) {
    return changes;
  }
  spell_out_votes(context.code, changes);
  Convergence convergence(context.flows);
  for (const std::string_view name : old_intrinsics) {
    for (const Token use : context.code.find(name)) {
      if (keeps_its_name(context.code, use)) {
        continue;
      }
      if (auto change = add_mask(convergence, use)) {
        changes.push_back(std::move(*change));
      }
    }
  }
  add_masks_to_pasted(context.code, convergence, changes);
  append(changes, supply_shim(context, shim, context.code.find("cuready_narrow"), Grade::exact,
                              "includes cuready_warp.h"));
  return changes;
}

}  // namespace cuready::port::rules
