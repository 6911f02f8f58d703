// A `__device__` lambda whose result's type the host asks for, as Thrust and CUB do since CUDA 12.
// The host's compiler sees only a placeholder for such a lambda.

#include <algorithm>
#include <optional>

#include "commands/port/rules/rules.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "commands/port/semantic/execution_space.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::rules {
namespace {

struct DeviceLambda {
  Token mark;
  /// From the `]` of its captures to its body.
  TokenSpan head;
  TokenSpan body;
};

std::vector<DeviceLambda> device_lambdas_in(TokenSpan code) {
  std::vector<DeviceLambda> lambdas;
  for (const Token mark : code) {
    const Token captures =
        mark.previous().is("__host__") ? mark.previous().previous() : mark.previous();
    if (!mark.is("__device__") || !captures.is("]") ||
        (!lambdas.empty() && lambdas.back().body.holds(mark))) {
      continue;
    }
    const Token brace = TokenSpan(mark, code.stop()).find_outer({"{"});
    lambdas.push_back(
        {.mark = mark, .head = TokenSpan(captures, brace), .body = TokenSpan::inside(brace)});
  }
  return lambdas;
}

bool calls_device_alone(const CodeIndex& code, Token name) {
  static const Regex built_in(
      R"(__\w+|atomic[A-Z]\w*|(?:tex|surf)(?:\dD|Cubemap)\w*|curand(?:_\w+)?)");
  return name.is_identifier() && call_opener(name) &&
         (built_in.match(name.text()) ||
          std::ranges::any_of(code.definitions(name.text()), [&](const Definition* callee) {
            return is_device_only(code, callee->name);
          }));
}

/// The plain type of `f`, if the body is `return f(...);` and the tree has one `f`.
std::optional<std::string> type_of_lone_call(const CodeIndex& code, TokenSpan body) {
  static const Regex plain(
      R"((?:(?:static|inline|__\w+) )*((?:(?:unsigned|long|short|int|char|bool|float|double|size_t))"
      R"((?:[234]\b)? ?)+)(?:(?:inline|__\w+) ?)*)");
  const Token name = body.first().next();
  const auto definitions = code.definitions(name.text());
  if (!body.first().is("return") || !name.next().is("(") || name.next().skip() != body.last() ||
      definitions.size() != 1) {
    return std::nullopt;
  }
  const std::string specifiers = definitions.front()->specifiers().one_line();
  const auto match = plain.match(specifiers);
  return match ? std::optional(std::string(trim((*match)[1]))) : std::nullopt;
}

Change show_result(const CodeIndex& code, const DeviceLambda& lambda) {
  const std::string need = "the host must now know this lambda's result";
  const auto is_device_call = [&](Token name) { return calls_device_alone(code, name); };
  if (!lambda.head.has("auto") && std::ranges::none_of(lambda.body, is_device_call)) {
    return change_at(lambda.mark, Grade::exact, need + "; marked __host__ too",
                     {insert_before(lambda.mark, "__host__ ")});
  }
  const auto type = lambda.head.has("(") ? type_of_lone_call(code, lambda.body) : std::nullopt;
  if (type) {
    return change_at(lambda.mark, Grade::exact, need + "; spelt out its type",
                     {insert_after(lambda.head.last(), " -> " + *type)});
  }
  return change_at(lambda.mark, Grade::manual, need + "; write `-> TYPE` before its body");
}

}  // namespace

Changes lambda_result(const RuleContext& context) {
  Changes changes;
  for (const Diagnostic& diagnostic : context.diagnostics) {
    if (diagnostic.kind != kinds::lambda_result_unknown) {
      continue;
    }
    for (const Definition* function : context.code.definitions(diagnostic.name)) {
      const std::vector<DeviceLambda> lambdas = device_lambdas_in(function->body);
      if (diagnostic.number - 1 >= lambdas.size()) {
        continue;
      }
      const DeviceLambda& lambda = lambdas[diagnostic.number - 1];
      if (!lambda.head.find({"__host__", "->"})) {
        changes.push_back(show_result(context.code, lambda));
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
