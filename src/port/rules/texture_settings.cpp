#include <fmt/format.h>

#include <algorithm>

#include "port/code/edits.hpp"
#include "port/code/syntax.hpp"
#include "port/code/typed_member.hpp"
#include "port/rules/texture_parts.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {
namespace {

/// The `name` of `name.setting`, or of `name().setting` once a member has become a function.
Token owner_of(Token setting) {
  const Token before = setting.previous().previous();
  return before.is(")") && before.previous().is("(") ? before.partner().previous() : before;
}

/// Whether the same block surely binds the reference before any launch can use it.
bool is_bound_next(Token reference) {
  const Token end = reference.enclosing().partner();
  for (Token token = reference; token && token != end && !token.is("<<<");) {
    if (contains(to_lower(token.text()), "bind") && !contains(to_lower(token.text()), "unbind") &&
        token.next().is("(") && Span::inside(token.next()).has(reference.text())) {
      return true;
    }
    const bool calls_out = token.is_identifier() && token.next().is("(") &&
                           token.next().skip().is(";") && !token.text().starts_with("cuda") &&
                           !Span::inside(token.next()).first().text().starts_with("cuda");
    if (calls_out) {
      return false;
    }
    token = token.is("{") ? token.skip() : token.next();
  }
  return false;
}

Change move_setting_to_host(Token dot) {
  const Span reference = operand_ending_at(dot.previous());
  const bool live = is_written(dot.next()) && !is_bound_next(owner_of(dot.next()));
  return change_at(
      dot, Grade::exact,
      live ? "this setting may change a texture that is bound, so it makes the object anew"
           : "a texture's settings stay on the host",
      {insert_before(reference.first(), fmt::format("cuready_{}settings({}", live ? "live_" : "",
                                                    dot.is("->") ? "*" : "")),
       replace(dot, ")->")});
}

/// The names that stand for a reference in a macro: its parameters, and whatever it pastes.
bool is_macro_operand(Token name) {
  const Definition* macro = name.in_directive() ? name.file().definition_at(name) : nullptr;
  if (macro == nullptr || name.previous().is("##")) {
    return macro != nullptr;
  }
  return std::ranges::count(macro->parameter_names(), name.text(), &Token::text) > 0;
}

/// A texture object's description has fields of the same names.
bool is_description(Token name) {
  const Definition* around = name.file().definition_at(name);
  return around != nullptr && std::ranges::any_of(around->whole, [&](Token token) {
           return token.is("cudaTextureDesc") && token.next().is(name.text());
         });
}

/// A template's parameter or an `auto&` shows what it is by being bound, or by a compiler's error.
bool acts_as_reference(Token name) {
  const Definition* around = name.file().definition_at(name);
  if (around == nullptr || around->is_macro()) {
    return false;
  }
  return name.file().is_blamed(name) || std::ranges::any_of(around->body, [&](Token call) {
           const bool binds = contains(call.text(), "BindTexture") && call.next().is("(");
           const std::vector<Span> given = binds ? arguments(call.next()) : std::vector<Span>();
           const std::size_t position = contains(call.text(), "Array") ? 0 : 1;
           return position < given.size() && given[position].last().is(name.text());
         });
}

/// The variables that point or refer to a `textureReference`, the base class of every reference.
NameSet base_class_variables(const CodeIndex& code) {
  NameSet names;
  for (const Token type : code.find("textureReference")) {
    if (type.next().is_any({"*", "&"}) && type.next().next().is_identifier()) {
      names.insert(type.next().next().text());
    }
  }
  return names;
}

/// `&name` as a `textureReference*`. The shim's own functions take either address.
void convert_addresses(const CodeIndex& code, const NameSet& names, Changes& changes) {
  for (const std::string_view name : names) {
    for (const Token use : code.find(name)) {
      const Token before = use.previous().previous();
      const bool cast = before.is(")") && Span::inside(before.partner()).has("textureReference");
      const bool passed = before.is_any({"=", "(", ",", "return"}) &&
                          !use.enclosing().previous().text().starts_with("cuda");
      if (use.previous().is("&") && (cast || passed) && use.next().is_any({")", ",", ";"})) {
        changes.push_back(change_at(use, Grade::exact, "a texture's settings stay on the host",
                                    {replace(Span(use.previous(), use.next()),
                                             fmt::format("cuready_settings({})", name))}));
      }
    }
  }
}

}  // namespace

Changes move_texture_settings(const CodeIndex& code, NameSet names) {
  Changes changes;
  if (names.empty()) {
    return changes;
  }
  if (code.mentions("textureReference")) {
    convert_addresses(code, names, changes);
    names.merge(base_class_variables(code));
  }
  for (const std::string_view field :
       {"normalized", "filterMode", "addressMode", "channelDesc", "sRGB", "maxAnisotropy",
        "mipmapFilterMode", "mipmapLevelBias", "minMipmapLevelClamp", "maxMipmapLevelClamp"}) {
    for (const Token setting : code.find(field)) {
      const Token owner = owner_of(setting);
      const bool alias =
          std::ranges::any_of(code.definitions(owner.text()), [&](const Definition* macro) {
            return macro->is_macro() && names.contains(macro->body.compact());
          });
      if (is_member(setting) && owner.is_identifier() && !is_member(owner) &&
          !owner.text().starts_with("cuready_") && !setting.next().is("(") &&
          !is_description(owner) &&
          (names.contains(owner.text()) || alias || is_macro_operand(owner) ||
           acts_as_reference(owner))) {
        changes.push_back(move_setting_to_host(setting.previous()));
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
