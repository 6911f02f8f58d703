// What older system libraries allowed. Each case waits for a compiler's complaint.

#include <fmt/format.h>

#include <algorithm>

#include "commands/port/rules/rules.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/including.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {
namespace {

/// Of several, the compiler does not say which it means.
Token only_one(TokenSpan line, bool (*fits)(Token)) {
  return std::ranges::count_if(line, fits) == 1 ? *std::ranges::find_if(line, fits) : Token();
}

/// `std::sqrtf`, and `std::ios::streampos`.
void drop_wrong_scope(const Diagnostic& diagnostic, TokenSpan line, Changes& changes) {
  static const Regex of_c(
      "(?:a?(?:sin|cos|tan)h?|atan2|sqrt|pow|exp|log|log10|fabs|floor|ceil|fmod|ldexp|modf)[fl]");
  if (diagnostic.kind != kinds::no_member) {
    return;
  }
  const std::string& name = diagnostic.name;
  for (const Token use : line) {
    const Token scope = use.is(name) ? qualifier_of(use) : Token();
    if (scope.is("std") && of_c.match(name)) {
      changes.push_back(
          change_at(use, Grade::exact, fmt::format("{} is not in std", name),
                    {replace(TokenSpan(scope, use), scope.previous().is("::") ? "" : "::")}));
    } else if (scope.is_any({"ios", "ios_base"}) && use.is_any({"streampos", "streamoff"})) {
      changes.push_back(change_at(use, Grade::exact, fmt::format("C++17 has {} in std only", name),
                                  {replace(operand_ending_at(use), "std::" + std::string(name))}));
    }
  }
}

void qualify_classifiers(const Diagnostic& diagnostic, TokenSpan line, Changes& changes) {
  if (diagnostic.kind != kinds::undeclared) {
    return;
  }
  for (const Token use : line) {
    if (use.is(diagnostic.name) && use.is_any({"isnan", "isinf", "isfinite", "signbit"}) &&
        is_free_name(use) && !use.previous().is("::")) {
      changes.push_back(change_at(use, Grade::exact,
                                  fmt::format("<cmath> now has {} in std only", use.text()),
                                  {insert_before(use, "std::")}));
    }
  }
}

/// glibc 2.27 dropped this name of the largest float.
void rename_huge(const Diagnostic& diagnostic, TokenSpan line, Changes& changes) {
  const std::vector<Token> uses =
      line.empty() || diagnostic.kind != kinds::undeclared || diagnostic.name != "HUGE"
          ? std::vector<Token>()
          : line.first().file().find("HUGE");
  if (uses.empty()) {
    return;
  }
  Change change = change_at(uses.front(), Grade::exact, "the C library no longer has HUGE");
  for (const Token use : uses) {
    change.edits.push_back(replace(use, "FLT_MAX"));
  }
  if (std::ranges::count(uses.front().file().includes(), "float.h", &Include::name) == 0) {
    change.edits.push_back(add_include(uses, "<float.h>"));
  }
  changes.push_back(std::move(change));
}

/// `abs(a - b)` of unsigned numbers took an int.
void sign_magnitude(const Diagnostic& diagnostic, TokenSpan line, Changes& changes) {
  static const Regex is_narrow(R"(\A(?:const )?(?:unsigned int|uint(?:32_t)?)\b)");
  const Token call =
      only_one(line, [](Token token) { return token.is("abs") && !is_member(token); });
  const Token opener = call_opener(call);
  if (diagnostic.kind != kinds::ambiguous_call || diagnostic.name != "abs" || !opener ||
      opener.next().is("static_cast")) {
    return;
  }
  const std::string_view type = is_narrow.search(diagnostic.signature) ? "int" : "long long";
  changes.push_back(
      change_at(call, Grade::review,
                "abs no longer takes an unsigned number; assumes that it is a difference",
                {insert_after(opener, fmt::format("static_cast<{}>(", type)),
                 insert_before(opener.partner(), ")")}));
}

/// `file == NULL`, from when a stream converted to a pointer.
void test_stream(const Diagnostic& diagnostic, TokenSpan line, Changes& changes) {
  const Token comparison = only_one(line, [](Token token) {
    return token.is_any({"==", "!="}) && token.next().is_any({"NULL", "0", "false"});
  });
  if (comparison && diagnostic.kind == kinds::stream_compared) {
    const TokenSpan stream = operand_ending_at(comparison.previous());
    const Token first =
        stream.first().previous().is("*") ? stream.first().previous() : stream.first();
    changes.push_back(
        change_at(comparison, Grade::exact, "a stream no longer converts to a pointer",
                  {replace(TokenSpan(first, comparison.next().next()),
                           fmt::format("{}({})", comparison.is("==") ? "!bool" : "bool",
                                       TokenSpan(first, comparison).text()))}));
  }
}

/// `return file;` and `bool read = getline(...);`
void convert_stream(const Diagnostic& diagnostic, TokenSpan line, Changes& changes) {
  const Token lead = only_one(line, [](Token token) { return token.is_any({"return", "="}); });
  const Token end = statement_end(lead);
  if (lead && end && !lead.enclosing().is("(") && !lead.next().is("static_cast") &&
      diagnostic.kind == kinds::stream_as_bool) {
    changes.push_back(
        change_at(lead, Grade::exact, "a stream now converts to bool only when told to",
                  {insert_before(lead.next(), "static_cast<bool>("), insert_before(end, ")")}));
  }
}

/// `z.real() = x;`, from when libstdc++ gave a reference to the part.
void set_complex_part(const Diagnostic& diagnostic, TokenSpan line, Changes& changes) {
  if (diagnostic.kind != kinds::not_assignable) {
    return;
  }
  for (const Token part : line) {
    const Token sign = part.next().skip();
    const Token end = statement_end(part);
    if (!part.is_any({"real", "imag"}) || !is_member(part) || !part.next().next().is(")") ||
        !is_assignment(sign) || !end || part.enclosing().is("(")) {
      continue;
    }
    const TokenSpan place = operand_ending_at(sign.previous());
    const TokenSpan value(sign.next(), end);
    // The old form gave a value, which a chain or a comma would go on to use.
    if (value.find_outer({","}) || is_assignment(place.first().previous()) ||
        (!sign.is("=") && place.find({"++", "--"}))) {
      continue;
    }
    const std::string_view operation = sign.text().substr(0, sign.text().size() - 1);
    changes.push_back(change_at(
        part, Grade::exact, fmt::format("since C++11, {}() gives a copy", part.text()),
        {replace(TokenSpan(sign.previous(), end),
                 sign.is("=")
                     ? fmt::format("{})", value.text())
                     : fmt::format("{} {} ({}))", place.text(), operation, value.text()))}));
  }
}

/// Since LAPACK 3.9.1 a Fortran routine's declaration has a length for each string, which the
/// header's macro for it supplies.
void call_lapack_by_macro(const Diagnostic& diagnostic, TokenSpan line, Changes& changes) {
  static const Regex routine(R"(([sdcz][a-z\d]+)_)");
  const auto match = routine.match(diagnostic.name);
  if (diagnostic.kind != kinds::too_few_arguments || !match) {
    return;
  }
  for (const Token use : line) {
    const auto is_lapack = [](const Include& include) { return contains(include.name, "lapack"); };
    if (use.is(diagnostic.name) && std::ranges::any_of(use.file().includes(), is_lapack)) {
      changes.push_back(change_at(use, Grade::exact, "LAPACK now wants the length of each string",
                                  {replace(use, fmt::format("LAPACK_{}", (*match)[1]))}));
    }
  }
}

/// The error stands in the library, so each predicate that a set or map names is mended.
void make_orderings_const(const CodeIndex& code, Changes& changes) {
  for (const Token keyword : code.find("operator")) {
    const Token parameters = keyword.next().skip();
    const Token owner = statement_start(keyword.enclosing().previous()).next();
    const auto orders_container = [](Token use) {
      return use.previous().is(",") &&
             TokenSpan(statement_start(use), use).find({"set", "map", "multiset", "multimap"});
    };
    if (keyword.previous().is("bool") && keyword.next().is("(") && owner.is_identifier() &&
        arguments(parameters).size() == 2 && parameters.skip().is("{") &&
        std::ranges::any_of(code.find(owner.text()), orders_container)) {
      changes.push_back(change_at(keyword, Grade::exact,
                                  "C++17 calls a container's ordering on a constant object",
                                  {insert_after(parameters.partner(), " const")}));
    }
  }
}

}  // namespace

Changes standard_library(const RuleContext& context) {
  Changes changes;
  for (const Diagnostic& diagnostic : context.diagnostics) {
    if (diagnostic.kind == kinds::comparison_not_const) {
      make_orderings_const(context.code, changes);
    }
    const CodeFile* file = context.code.file(diagnostic.path);
    if (file == nullptr || diagnostic.line == 0) {
      continue;
    }
    for (const auto mend : {drop_wrong_scope, qualify_classifiers, rename_huge, sign_magnitude,
                            test_stream, convert_stream, set_complex_part, call_lapack_by_macro}) {
      mend(diagnostic, file->code_on_line(diagnostic.line), changes);
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
