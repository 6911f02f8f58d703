#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "commands/port/rules/language/pasted_names.hpp"
#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/rules/warp/warp_intrinsics.hpp"
#include "commands/port/semantic/execution_space.hpp"
#include "commands/port/semantic/namespaces.hpp"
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

/// After `#define SHUFFLE __shfl`, each call of the alias gets its own mask. Where the alias is
/// used in other ways or defined twice, it takes arguments and supplies the mask itself.
Change port_alias(const CodeIndex& code, const Definition& alias, const std::string& summary) {
  Convergence& convergence = Convergence::of(code);
  const Token target = alias.body.first();
  WarpMask mask = convergence.mask_at(target);
  const std::vector<Call>& calls = overload_set_of(code, alias).calls;
  if (mask.is_full() || code.definitions(alias.name.text()).size() > 1 ||
      !std::ranges::all_of(calls, [](const Call& call) { return bool(call.opener); })) {
    return change_at(
        target, mask.grade(), mask.explain(summary),
        {insert_after(alias.name, "(...)"),
         insert_after(target, fmt::format("_sync({}, __VA_ARGS__)", mask.expression))});
  }
  mask = {.edits = {insert_after(target, "_sync")}};
  for (const Call& call : calls) {
    WarpMask given = convergence.mask_at(call.callee.last());
    mask.basis = std::max(mask.basis, given.basis);
    append(mask.edits, std::move(given.edits));
    mask.edits.push_back(prepend_argument(call.opener, given.expression));
  }
  return change_at(target, mask.grade(), mask.explain(summary), mask.edits);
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

std::optional<Change> add_mask(const CodeIndex& code, Token use) {
  Convergence& convergence = Convergence::of(code);
  const Definition* around = use.file().definition_at(use);
  const std::string summary = fmt::format("{0} is now {0}_sync", use.text());
  if (is_declared_here(use) && call_opener(use)) {
    return add_mask_argument(use, {.expression = fmt::format("unsigned {}", mask_parameter)},
                             "this overload takes a mask, as the built-in now does");
  }
  if (call_opener(use)) {
    return add_mask_argument(
        use,
        is_own_overload(around) ? convergence.mask_from_parameter(use) : convergence.mask_at(use),
        summary);
  }
  if (around != nullptr && around->is_macro() && !around->parameters && around->body.size() == 1) {
    return port_alias(code, *around, summary);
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
  for (PastedName& pasted : port::pasted_names(code, {"__", "__shfl", "__shfl_"})) {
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
          std::ranges::any_of(using_directives(code), [&](const UsingDirective& each) {
            return &each.space.file() == &use.file() && !each.space.is("std");
          });
      if (is_device_only(code, use) &&
          arguments(use.next().is("(") ? use.next() : Token()).size() == 1 && !other_library) {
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
  Convergence& convergence = Convergence::of(context.code);
  for (const std::string_view name : old_intrinsics) {
    for (const Token use : context.code.find(name)) {
      if (keeps_its_name(context.code, use)) {
        continue;
      }
      if (auto change = add_mask(context.code, use)) {
        changes.push_back(std::move(*change));
      }
    }
  }
  add_masks_to_pasted(context.code, convergence, changes);
  std::vector<Token> helpers;
  for (const std::string_view name : shim.names(context.target.cuda)) {
    append(helpers, name.starts_with("cuready_") ? context.code.find(name)
                                                 : qualified_uses(context.code, "cuready", name));
  }
  append(changes, supply_shim(context, shim, helpers, Grade::exact, "includes cuready_warp.h"));
  return changes;
}

}  // namespace cuready::port::rules
