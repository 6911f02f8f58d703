// `static T abs(T x) { return abs(x); }` in a class means the library's function and calls itself.
// Old compilers dropped the endless recursion, and new ones make a kernel that never ends.

#include <fmt/format.h>

#include <algorithm>

#include "commands/port/rules/rules.hpp"
#include "commands/port/semantic/execution_space.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"

namespace cuready::port::rules {
namespace {

/// The name in `return f(a, b);`, if that is all of f's body and passes on its own parameters.
Token endless_call(const Definition& function) {
  const TokenSpan body = function.body;
  const Token name = body.first().next();
  if (!body.first().is("return") || !name.is(function.name.text()) || !name.next().is("(") ||
      name.next().skip() != body.last()) {
    return {};
  }
  const auto passes = [](TokenSpan given, Token parameter) {
    return given.text() == parameter.text();
  };
  return std::ranges::equal(arguments(name.next()), function.parameter_names(), passes) ? name
                                                                                        : Token();
}

/// Another overload in the same class, or a template's more special one, may take the call.
bool is_alone_in_its_class(const Definition& function) {
  const Token scope = function.name.enclosing();
  const auto declares_it = [&](Token use) { return use.enclosing() == scope; };
  return scope && is_method(function.name) && !function.specifiers().has("template") &&
         std::ranges::count_if(function.name.file().find(function.name.text()), declares_it) == 1;
}

bool is_math_function(Token name) {
  return name.is_any({"abs", "fabs", "min", "max", "sqrt", "rsqrt", "exp", "log", "log1p", "pow",
                      "sin", "cos", "tan", "tanh", "floor", "ceil", "round", "trunc", "fmod"});
}

}  // namespace

Changes self_call(const RuleContext& context) {
  Changes changes;
  for (const Definition* function : device_functions(context.code)) {
    const Token call = endless_call(*function);
    if (!call || !is_alone_in_its_class(*function)) {
      continue;
    }
    const std::string fault =
        fmt::format("this {} calls itself without end, which hangs a kernel", call.text());
    changes.push_back(
        is_math_function(call)
            ? change_at(call, Grade::review,
                        fmt::format("{}; assumes that ::{} was meant", fault, call.text()),
                        {insert_before(call, "::")})
            : change_at(call, Grade::hazard, fault));
  }
  return changes;
}

}  // namespace cuready::port::rules
