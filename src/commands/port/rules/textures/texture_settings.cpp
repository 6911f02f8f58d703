#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "commands/port/rules/textures/texture_parts.hpp"
#include "commands/port/semantic/typed_member.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/including.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {
namespace {

/// Whether a kernel may start, or the flow leave the block, at this token.
bool may_launch_or_leave(Token token) {
  if (token.is_any({"<<<", "return", "break", "continue", "goto"}) ||
      contains(token.text(), "Launch")) {
    return true;
  }
  const Token opener = token.is_identifier() ? call_opener(token) : Token();
  const auto is_runtime = [](Token name) {
    return name.text().starts_with("cuda") || name.text().starts_with("cuready_");
  };
  // A call that has one of the runtime's as its argument checks the status.
  return opener && !is_runtime(token) && !is_runtime(opener.next()) &&
         !token.is_any({"if", "for", "sizeof"}) && !token.text().starts_with("make_cuda");
}

/// Not the body of an `if`, an `else` or a loop, nor behind `&&`, `||` or `?`.
bool always_runs(Token call) {
  Token outermost = call;
  while (outermost.enclosing().is("(")) {
    outermost = outermost.enclosing();
  }
  const TokenSpan before(statement_start(outermost), outermost);
  const bool is_condition = before.size() == 1 && before.first().is("if");
  return !TokenSpan(before.first(), call).find({"&&", "||", "?"}) &&
         (is_condition || !before.find({"if", "else", "for", "while", "case"}));
}

/// Whether the same block surely binds the reference before any launch can use it.
bool is_bound_next(TokenSpan reference) {
  const Token block = reference.first().enclosing();
  const std::string name = reference.unwrapped().compact();
  for (Token token = reference.stop(); token && token != block.partner(); token = token.next()) {
    const bool binds = contains(token.text(), "BindTexture") && token.next().is("(") &&
                       std::ranges::any_of(arguments(token.next()), [&](TokenSpan argument) {
                         return argument.compact() == name || argument.compact() == "&" + name;
                       });
    if (binds) {
      Token scope = token.enclosing();
      while (scope.is("(")) {
        scope = scope.enclosing();
      }
      return scope == block && always_runs(token) && token.branch() == reference.first().branch();
    }
    if (may_launch_or_leave(token) && !contains(token.next().next().text(), "BindTexture")) {
      return false;
    }
  }
  return false;
}

Change move_setting_to_host(Token setting) {
  const Token dot = setting.previous();
  const TokenSpan reference = operand_ending_at(dot.previous());
  const bool decays = setting.is("addressMode") && !setting.next().is("[");
  const bool live =
      (is_written(setting) || decays) && !setting.is("channelDesc") && !is_bound_next(reference);
  return change_at(
      dot, Grade::exact,
      live ? "this setting may change a texture that is bound, so it makes the object anew"
           : "a texture's settings stay on the host",
      {insert_before(reference.first(), fmt::format("cuready_{}settings({}", live ? "live_" : "",
                                                    dot.is("->") ? "*" : "")),
       replace(dot, ")->")});
}

/// Whether the call passes its arguments on to something that takes a `textureReference`.
bool wants_base_class(const CodeIndex& code, Token opener) {
  const auto callees = code.definitions(opener.previous().text());
  return !opener.previous().text().starts_with("cuda") &&
         std::ranges::all_of(callees, [](const Definition* callee) {
           return callee->is_macro() ||
                  TokenSpan::inside(callee->parameters).has("textureReference");
         });
}

/// `&name` as a `textureReference*`. The shim's own functions take either address.
void convert_address(const CodeIndex& code, Token name, Changes& changes) {
  const TokenSpan reference = operand_ending_at(name);
  const Token sign = reference.first().previous();
  if (!sign.is("&") || is_member(name) || !name.next().is_any({")", ",", ";", "}"})) {
    return;
  }
  const Token before = sign.previous();
  const Token opener = sign.enclosing();
  const Token start = statement_start(opener.previous().is("=") ? opener : sign);
  const bool cast = before.is(")") && TokenSpan::inside(before.partner()).has("textureReference");
  const bool passed = opener.is("(") && before.is_any({"(", ","}) && wants_base_class(code, opener);
  const bool declares = start.is_identifier() && start.next().is_any({"*", "<"});
  const bool stored =
      !opener.is("(") && before.is_any({"=", "{", ",", "return"}) &&
      (TokenSpan(start, sign).has("textureReference") || (!declares && !before.is("{")));
  if (cast || passed || stored) {
    changes.push_back(change_at(name, Grade::exact, "a texture's settings stay on the host",
                                {replace(sign, "cuready_settings("), insert_after(name, ")")}));
  }
}

/// Which files may see a reference: those that spell one, and those that include such a file.
class Sight {
 public:
  Sight(const CodeIndex& code, const std::vector<Token>& spellings) : code_(code) {
    for (const Token spelling : spellings) {
      spelling_files_.insert(&spelling.file());
    }
  }

  bool reaches(const CodeFile& file) {
    const auto [entry, is_new] = known_.try_emplace(&file, spelling_files_.contains(&file));
    if (is_new && !entry->second) {
      entry->second = std::ranges::any_of(spelling_files_, [&](const CodeFile* other) {
        return reaches_by_includes(code_, file, *other);
      });
    }
    return entry->second;
  }

  /// A template in such a header may be given a reference.
  [[nodiscard]] bool is_included_by_one(const CodeFile& header) const {
    return header.mentions("template") &&
           std::ranges::any_of(spelling_files_, [&](const CodeFile* other) {
             return reaches_by_includes(code_, *other, header);
           });
  }

 private:
  const CodeIndex& code_;
  std::set<const CodeFile*> spelling_files_;
  std::map<const CodeFile*, bool> known_;
};

}  // namespace

std::vector<Token> settings_without_shim(const CodeIndex& code, const std::vector<Token>& users) {
  Sight sight(code, users);
  std::vector<Token> uses = code.find("cuready_settings");
  append(uses, code.find("cuready_live_settings"));
  std::erase_if(uses, [&](Token use) { return sight.reaches(use.file()); });
  return uses;
}

Changes move_texture_settings(const CodeIndex& code, const NameSet& names,
                              const std::vector<Token>& users) {
  Changes changes;
  if (users.empty()) {
    return changes;
  }
  for (const std::string_view name : code.mentions("textureReference") ? names : NameSet()) {
    for (const Token use : code.find(name)) {
      convert_address(code, use, changes);
    }
  }
  const TypedMembers members(code, {"texture", "textureReference"});
  Sight sight(code, users);
  // The shim leaves an object that is no reference as it is, so a guess does no harm.
  const auto may_be_reference = [&](Token setting) {
    const TypedMembers::Owner owner = members.owner_of(setting);
    const CodeFile& file = setting.file();
    return owner == TypedMembers::Owner::toolkit ||
           (owner == TypedMembers::Owner::unknown &&
            (sight.reaches(file) || sight.is_included_by_one(file) ||
             contains(file.bytes(), "BindTexture")));
  };
  for (const std::string_view field :
       {"normalized", "filterMode", "addressMode", "channelDesc", "sRGB", "maxAnisotropy",
        "mipmapFilterMode", "mipmapLevelBias", "minMipmapLevelClamp", "maxMipmapLevelClamp"}) {
    for (const Token setting : code.find(field)) {
      if (is_field_access(setting) && setting.file().kind() != SourceKind::c &&
          !setting.previous().previous().is("this") &&
          !operand_ending_at(setting).first().text().starts_with("cuready_") &&
          may_be_reference(setting)) {
        changes.push_back(move_setting_to_host(setting));
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
