#include <fmt/format.h>

#include <optional>

#include "port/code/edits.hpp"
#include "port/code/syntax.hpp"
#include "port/rules/rules.hpp"
#include "port/warp/convergence.hpp"
#include "util/lists.hpp"
#include "util/regex.hpp"

namespace cuready::port::rules {
namespace {

/// An `asm` statement: its template, and its lists of outputs, inputs and clobbers.
struct Assembly {
  Span text;
  std::vector<Span> lists;
  /// The `:` or `)` after each of those.
  std::vector<Token> ends;
};

Assembly read_assembly(Token opener) {
  std::vector<Span> parts;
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

/// Inserts at the `;` that ends the instruction at this offset in the literal, or in a later one.
std::optional<Edit> append_operand(const Assembly& assembly, Token literal, std::size_t offset,
                                   const std::string& operand) {
  for (Token token = literal; assembly.text.holds(token); token = token.next(), offset = 0) {
    const std::size_t end = token.text().find(';', offset);
    if (token.kind() == TokenKind::string && end != std::string_view::npos) {
      return Edit{token.file().path(), token.begin() + end, token.begin() + end, ", " + operand};
    }
  }
  return std::nullopt;
}

/// Adds the mask as the last input, which leaves the numbers of the others as they are.
std::string pass_as_input(const Assembly& assembly, const WarpMask& mask,
                          std::vector<Edit>& edits) {
  const std::string input = fmt::format("\"r\"({})", mask.expression);
  const Span inputs = assembly.lists.size() > 1 ? assembly.lists[1] : Span();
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

struct OldInstruction {
  Token literal;
  /// Just after `shfl` or `vote`.
  std::size_t offset = 0;
};

std::vector<OldInstruction> old_instructions(Span text) {
  static const Regex old(R"((?:^"|\\[nt]|[\s;{])(?:shfl|vote)(?=\.(?!sync)|"))");
  std::vector<OldInstruction> found;
  for (const Token token : text) {
    if (token.kind() == TokenKind::string) {
      for (const Match& match : old.search_all(token.text())) {
        found.push_back({token, match.position + match[0].size()});
      }
    }
  }
  return found;
}

Change synchronise(Convergence& convergence, Token keyword, const Assembly& assembly,
                   const std::vector<OldInstruction>& instructions) {
  static const Regex own_control(R"(@!?[%\w]+\s+(?:shfl|vote)|\bbra\b)");
  Change refusal = change_at(
      keyword, Grade::manual,
      "from sm_70 on, shfl and vote need .sync and a last operand with the mask of the lanes that "
      "take part, and which those are cannot be read from this assembly");
  if (own_control.search(assembly.text.text()) || assembly.lists.empty()) {
    return refusal;
  }
  const WarpMask mask = convergence.mask_at(keyword);
  Change change = change_at(keyword, mask.grade(),
                            mask.explain("shfl and vote are given .sync and a mask"), mask.edits);
  const std::string operand =
      mask.is_full() ? mask.expression : pass_as_input(assembly, mask, change.edits);
  for (const auto& [literal, offset] : instructions) {
    const auto last_operand = append_operand(assembly, literal, offset, operand);
    if (!last_operand) {
      return refusal;
    }
    const std::size_t at = literal.begin() + offset;
    append(change.edits, {{literal.file().path(), at, at, ".sync"}, *last_operand});
  }
  if (keyword.next().is("(")) {
    change.edits.push_back(insert_after(keyword, " volatile"));
  }
  return change;
}

}  // namespace

Changes inline_ptx(const Context& context) {
  Changes changes;
  if (!has_independent_lanes(context.target)) {
    return changes;
  }
  Convergence convergence(context.code);
  for (const std::string_view spelling : {"asm", "__asm", "__asm__"}) {
    for (const Token keyword : context.code.find(spelling)) {
      const Token opener = keyword.next().is_identifier() ? keyword.next().next() : keyword.next();
      if (!opener.is("(") || !opener.partner() || !keyword.file().reaches_device(keyword)) {
        continue;
      }
      const Assembly assembly = read_assembly(opener);
      if (const auto instructions = old_instructions(assembly.text); !instructions.empty()) {
        changes.push_back(synchronise(convergence, keyword, assembly, instructions));
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
