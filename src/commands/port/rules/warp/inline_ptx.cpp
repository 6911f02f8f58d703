#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "commands/port/rules/rules.hpp"
#include "commands/port/semantic/expression_types.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "commands/port/warp/convergence.hpp"
#include "util/lists.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {
namespace {

/// An `asm` statement: its template, and its lists of outputs, inputs and clobbers.
struct Assembly {
  TokenSpan text;
  std::vector<TokenSpan> lists;
  /// The `:` or `)` after each of those.
  std::vector<Token> ends;
};

Assembly read_assembly(Token opener) {
  std::vector<TokenSpan> parts;
  Assembly assembly;
  Token start = opener.next();
  for (Token token = start; token && token <= opener.partner(); token = token.skip()) {
    const bool ends_part = token.is_any({":", "::"}) || token == opener.partner();
    for (std::size_t colon = 0; ends_part && colon < token.text().size(); ++colon) {
      parts.emplace_back(colon == 0 ? start : token, token);
      assembly.ends.push_back(token);
      start = token.next();
    }
  }
  assembly.text = parts.at(0);
  assembly.lists.assign(parts.begin() + 1, parts.end());
  return assembly;
}

/// Adds the mask as the last input, which leaves the numbers of the others as they are.
std::string pass_as_input(const Assembly& assembly, const WarpMask& mask,
                          std::vector<Edit>& edits) {
  const std::string input = fmt::format("\"r\"({})", mask.expression);
  const TokenSpan inputs = assembly.lists.size() > 1 ? assembly.lists[1] : TokenSpan();
  if (!inputs.empty()) {
    edits.push_back(insert_after(inputs.last(), ", " + input));
  } else if (assembly.lists.size() == 1) {
    edits.push_back(insert_before(assembly.ends[1], " : " + input));
  } else if (assembly.ends[2].is("::")) {
    edits.push_back(replace(assembly.ends[2], ": " + input + " :"));
  } else {
    edits.push_back(insert_before(assembly.ends[2], " " + input));
  }
  return fmt::format("%{}", assembly.lists[0].split(",").size() + inputs.split(",").size());
}

/// A byte of a token that supplies text to an `asm` statement.
struct TextPlace {
  Token token;
  std::size_t offset = 0;

  [[nodiscard]] Edit insert(std::string text) const {
    const std::size_t at = token.begin() + offset;
    return {token.file().path(), at, at, std::move(text)};
  }
};

/// What a token of the template stands for: itself, the body of the macro that it names, or what
/// each call gives for it as a macro's parameter.
std::vector<TokenSpan> sources_of(const CodeIndex& code, Token token) {
  const Definition* around = token.file().definition_at(token);
  std::vector<TokenSpan> sources;
  if (token.is_identifier() && around != nullptr && around->is_macro()) {
    sources = macro_arguments(code, *around, token.text());
  }
  for (const Definition* macro : code.definitions(token.text())) {
    sources.push_back(macro->is_macro() ? macro->body : TokenSpan());
  }
  return token.is_identifier() ? sources : std::vector{TokenSpan(token, token.next())};
}

struct OldInstruction {
  /// Just after `shfl` or `vote`.
  TextPlace opcode;
  /// The token of the template that holds the opcode, or stands for it.
  Token part;
};

bool ends_in_comment(std::string_view assembly) {
  const std::size_t comment = assembly.rfind("//");
  return comment != std::string_view::npos && !contains(assembly.substr(comment), "\\n") &&
         !contains(assembly.substr(comment), "\n");
}

/// Whether the modifiers from this place on hold `.sync`, which ptxas takes in any position. They
/// may run through several literals, or be the bare tokens that a macro turns into one.
bool has_sync_modifier(TextPlace opcode) {
  static const Regex modifiers(R"(\A[\w.]*\.sync\b)");
  std::string text;
  if (opcode.token.kind() == TokenKind::string) {
    text = opcode.token.text().substr(opcode.offset);
    text.pop_back();
    for (Token more = opcode.token.next(); more.kind() == TokenKind::string; more = more.next()) {
      text += string_content(more);
    }
  }
  for (Token dot = opcode.token.next(); dot.is("."); dot = dot.next().next()) {
    text.append(".").append(dot.next().text());
  }
  return modifiers.search(text).has_value();
}

void add_old_instructions(Token token, Token part, std::vector<OldInstruction>& found) {
  static const Regex opcode(R"((?:^"|\\[nt]|[\s;:({}])(?:shfl|vote)(?=[."]))");
  const auto add = [&](std::size_t end) {
    if (!has_sync_modifier({token, end}) && !ends_in_comment(token.text().substr(0, end))) {
      found.push_back({{token, end}, part});
    }
  };
  if (token.is_any({"shfl", "vote"}) && token.next().is(".")) {
    add(token.text().size());
  } else if (token.kind() == TokenKind::string) {
    for (const Match& match : opcode.search_all(token.text())) {
      add(match.position + match[0].size());
    }
  }
}

std::vector<OldInstruction> old_instructions(const CodeIndex& code, TokenSpan text) {
  std::vector<OldInstruction> found;
  for (const Token part : text) {
    for (const TokenSpan source : sources_of(code, part)) {
      for (const Token token : source) {
        add_old_instructions(token, part, found);
      }
    }
  }
  return found;
}

/// The first `;` in a literal from this place up to `stop`.
std::optional<TextPlace> semicolon_from(TextPlace place, Token stop) {
  for (; place.token && place.token != stop; place = {place.token.next(), 0}) {
    const std::size_t end = place.token.text().find(';', place.offset);
    if (place.token.kind() == TokenKind::string && end != std::string_view::npos) {
      return TextPlace{place.token, end};
    }
  }
  return std::nullopt;
}

/// An instruction that ends outside the statement may serve others, with other operands.
std::optional<TextPlace> end_of(const OldInstruction& instruction, const Assembly& assembly,
                                const WarpMask& mask) {
  const TextPlace opcode = instruction.opcode;
  if (opcode.token == instruction.part) {
    return semicolon_from(opcode, assembly.text.stop());
  }
  Token stop = opcode.token;
  while (stop && !stop.is_any({",", ")"})) {
    stop = stop.next();
  }
  if (const auto outside = semicolon_from(opcode, stop)) {
    return mask.is_full() ? outside : std::nullopt;
  }
  return semicolon_from({instruction.part.next(), 0}, assembly.text.stop());
}

/// Only the lanes whose predicate holds take part in `@p shfl`, so a vote finds them first.
std::vector<Edit> add_mask(TextPlace opcode, TextPlace end, const std::string& operand) {
  static const Regex predicated(R"(@(!?[%\w]+)(?:\s|\\t)+(?:shfl|vote)$)");
  const auto predicate = predicated.search(opcode.token.text().substr(0, opcode.offset));
  if (!predicate) {
    return {opcode.insert(".sync"), end.insert(", " + operand)};
  }
  const std::string vote =
      fmt::format("{{ .reg .b32 cuready_lanes; vote.sync.ballot.b32 cuready_lanes, {}, {}; ",
                  (*predicate)[1], operand);
  return {TextPlace{opcode.token, predicate->position}.insert(vote), opcode.insert(".sync"),
          end.insert(", cuready_lanes"), TextPlace{end.token, end.offset + 1}.insert(" }")};
}

Change synchronise(Convergence& convergence, Token keyword, const Assembly& assembly,
                   const std::vector<OldInstruction>& instructions) {
  static const Regex own_control(R"(@!?[%\w]+\s*"\s*(?:"\s*(?:shfl|vote)|[#\w])|\bbra\b)");
  Change refusal = change_at(
      keyword, Grade::manual,
      "from sm_70 on, shfl and vote need .sync and a last operand with the mask of the lanes that "
      "take part, and which those are cannot be read from this assembly");
  if (own_control.search(assembly.text.one_line()) || assembly.lists.empty()) {
    return refusal;
  }
  const WarpMask mask = convergence.mask_at(keyword);
  Change change = change_at(keyword, mask.grade(),
                            mask.explain("shfl and vote are given .sync and a mask"), mask.edits);
  const std::string operand =
      mask.is_full() ? mask.expression : pass_as_input(assembly, mask, change.edits);
  for (const OldInstruction& instruction : instructions) {
    const auto end = end_of(instruction, assembly, mask);
    if (!end) {
      return refusal;
    }
    append(change.edits, add_mask(instruction.opcode, *end, operand));
  }
  if (keyword.next().is("(")) {
    change.edits.push_back(insert_after(keyword, " volatile"));
  }
  return change;
}

/// A hand port may have given `shfl.sync` the next operand in the list, which is a summand.
void replace_values_as_masks(Convergence& convergence, Token keyword, const Assembly& assembly,
                             Changes& changes) {
  static const Regex shuffle(R"(\bshfl[\w.]*\.sync\b[^;]*,\s*(%\d+)\s*;)");
  for (const Token part : assembly.text) {
    for (const Match& match : shuffle.search_all(part.text())) {
      const Regex arithmetic(fmt::format(R"(\b(?:add|mul|min|max)\.[^;]*{}\b)", match[1]));
      if (!arithmetic.search(assembly.text.text())) {
        continue;
      }
      const WarpMask mask = convergence.mask_at(keyword);
      Change change =
          change_at(keyword, std::max(Grade::review, mask.grade()),
                    mask.explain(fmt::format(
                        "shfl is given a mask in place of {}, which is a value", match[1])),
                    mask.edits);
      const std::string operand =
          mask.is_full() ? mask.expression : pass_as_input(assembly, mask, change.edits);
      const std::size_t begin = part.begin() + (match[1].data() - part.text().data());
      change.edits.push_back({part.file().path(), begin, begin + match[1].size(), operand});
      changes.push_back(std::move(change));
      return;
    }
  }
}

}  // namespace

Changes inline_ptx(const RuleContext& context) {
  Changes changes;
  if (!has_independent_lanes(context.target)) {
    return changes;
  }
  Convergence& convergence = Convergence::of(context.code);
  for (const std::string_view spelling : {"asm", "__asm", "__asm__"}) {
    for (const Token keyword : context.code.find(spelling)) {
      const Token opener = keyword.next().is_identifier() ? keyword.next().next() : keyword.next();
      if (!opener.is("(") || !opener.partner() || !keyword.file().reaches_device(keyword)) {
        continue;
      }
      const Assembly assembly = read_assembly(opener);
      const auto instructions = old_instructions(context.code, assembly.text);
      if (!instructions.empty()) {
        changes.push_back(synchronise(convergence, keyword, assembly, instructions));
      } else if (assembly.lists.size() > 1) {
        replace_values_as_masks(convergence, keyword, assembly, changes);
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
