#include "commands/port/warp/spread.hpp"

#include <algorithm>
#include <iterator>
#include <ranges>

#include "commands/port/syntax/syntax.hpp"
#include "util/text.hpp"

namespace cuready::port {
namespace {

constexpr int warp_size = 32;
constexpr int deepest_macro = 4;

bool is_vote(Token name) {
  return name.is_any({"__any", "__all", "__ballot", "__any_sync", "__all_sync", "__ballot_sync",
                      "__activemask", "__syncthreads_or", "__syncthreads_and",
                      "__syncthreads_count", "sizeof"});
}

/// The lane that the whole warp reads in `__shfl(value, lane)`; otherwise empty.
TokenSpan broadcast_lane(Token name) {
  const std::vector<TokenSpan> given = name.is_any({"__shfl", "__shfl_sync"})
                                           ? arguments(call_opener(name))
                                           : std::vector<TokenSpan>();
  return given.size() == (name.is("__shfl") ? 2U : 3U) ? given.back() : TokenSpan();
}

bool is_pure_function(Token name) {
  return name.is_any({"min", "max", "abs", "__popc", "__ffs", "__clz", "ceil", "ceilf", "int",
                      "unsigned", "float", "__mul24", "__umul24", "static_cast"});
}

/// Those in the token's own file, or else in the files that it includes, if these have any:
/// programs side by side reuse names.
std::vector<const Definition*> nearest_definitions(const CodeIndex& code, Token name) {
  const auto all = code.definitions(name.text());
  std::vector<const Definition*> chosen;
  const auto add_those_in = [&](const CodeFile& file) {
    std::ranges::copy(std::ranges::equal_range(all, file.path(), {},
                                               [](const Definition* each) -> const std::string& {
                                                 return each->name.file().path();
                                               }) |
                          std::views::take(most_overloads + 1),
                      std::back_inserter(chosen));
  };
  add_those_in(name.file());
  if (chosen.empty() && all.size() > 1) {
    for (const Include& include : name.file().includes()) {
      for (const CodeFile* included : code.resolve(include)) {
        add_those_in(*included);
      }
    }
  }
  if (chosen.empty()) {
    std::ranges::copy(all | std::views::take(most_overloads + 1), std::back_inserter(chosen));
  }
  return chosen;
}

bool append_expansion(TokenSpan tokens, const CodeIndex& code, int depth,
                      std::vector<std::string_view>& out) {
  for (const Token token : tokens) {
    const std::vector<const Definition*> macros = nearest_definitions(code, token);
    if (macros.empty()) {
      out.push_back(token.is("warpSize") ? "32" : token.text());
      continue;
    }
    const auto agrees = [&](const Definition* other) {
      return !other->parameters && other->body.compact() == macros.front()->body.compact();
    };
    if (depth == 0 || macros.size() > most_overloads || !std::ranges::all_of(macros, agrees) ||
        !append_expansion(macros.front()->body, code, depth - 1, out)) {
      return false;
    }
  }
  return true;
}

/// A product with `blockDim.x` or a multiple of 32 among its factors.
bool is_whole_warps(TokenSpan term, const CodeIndex& code) {
  return !term.find_outer({"/", "%", "-", "<<", ">>", "&", "|", "?"}) &&
         std::ranges::any_of(term.split("*"), [&](TokenSpan factor) {
           return factor.compact() == "blockDim.x" ||
                  constant_value(factor, code).value_or(1) % warp_size == 0;
         });
}

/// The expression of a function whose body is one `return`; otherwise empty.
TokenSpan returned_expression(const Definition& function) {
  const TokenSpan body = function.body;
  const bool plain = body.first().is("return") && body.find({";"}) == body.last();
  return plain && !is_method(function.name) ? TokenSpan(body.first().next(), body.last())
                                            : TokenSpan();
}

class Evaluator {
 public:
  Evaluator(const CodeIndex& code, const VariableSpread& variable, int depth)
      : code_(code), variable_(variable), depth_(depth) {}

  [[nodiscard]] Divergence of(TokenSpan whole) const {
    const TokenSpan expression = whole.unwrapped();
    if (depth_ == 0) {
      return Divergence::varying;
    }
    if (expression.size() == 1) {
      return of_token(expression.first());
    }
    if (expression.size() == 3 && expression.compact() == "threadIdx.x") {
      return Divergence::lane_index;
    }
    for (const auto& level : {Level{"||", "&&", "?", ":", ","}, Level{"==", "!="}}) {
      if (const Token split = expression.find_outer(level)) {
        return combine(deeper().of({expression.first(), split}),
                       deeper().of({split.next(), expression.stop()}));
      }
    }
    if (drops_the_lane(expression)) {
      return Divergence::per_warp;
    }
    return keeps_the_lane(expression) ? Divergence::lane_index : of_parts(expression);
  }

 private:
  using Level = std::initializer_list<std::string_view>;

  [[nodiscard]] Evaluator deeper() const { return {code_, variable_, depth_ - 1}; }

  /// `index / 32`, `index >> 5`, `index < 64`.
  [[nodiscard]] bool drops_the_lane(TokenSpan expression) const {
    const Token operation = expression.find_outer({"/", ">>", "<", ">="});
    const TokenSpan left(expression.first(), operation);
    const TokenSpan right(operation.next(), expression.stop());
    const bool binds_tighter =
        !operation.is("/") || (!left.find_outer({"+"}) && right.first().skip() == right.stop());
    if (!operation || !binds_tighter || deeper().of(left) != Divergence::lane_index) {
      return false;
    }
    const MaybeNumber bound = constant_value(right, code_);
    return bound && (operation.is(">>") ? *bound >= 5 : *bound % warp_size == 0);
  }

  /// `blockIdx.x * blockDim.x + threadIdx.x`, in any order.
  [[nodiscard]] bool keeps_the_lane(TokenSpan expression) const {
    const std::vector<TokenSpan> terms = expression.split("+");
    if (terms.size() != 2 ||
        expression.find_outer({"<", ">", "<=", ">=", "<<", ">>", "&", "|", "^"})) {
      return false;
    }
    const auto adds = [&](TokenSpan base, TokenSpan index) {
      return is_whole_warps(base.unwrapped(), code_) &&
             deeper().of(index) == Divergence::lane_index &&
             deeper().of(base) <= Divergence::per_warp;
    };
    return adds(terms[0], terms[1]) || adds(terms[1], terms[0]);
  }

  /// What a call adds to the spread of its arguments.
  [[nodiscard]] Divergence of_callee(Token name) const {
    const auto callees = code_.definitions(name.text());
    Divergence spread =
        callees.empty() || is_member(name) ? Divergence::varying : Divergence::uniform;
    for (const Definition* callee : callees) {
      const TokenSpan result = callee->is_macro() ? callee->body : returned_expression(*callee);
      spread = combine(spread, result.empty() ? Divergence::varying : of_result(*callee, result));
      if (spread == Divergence::varying || callees.size() > most_overloads) {
        return Divergence::varying;
      }
    }
    return spread;
  }

  [[nodiscard]] Divergence of_parts(TokenSpan expression) const {
    Divergence spread = Divergence::uniform;
    for (Token token = expression.first(); expression.holds(token); token = token.skip()) {
      const Token call = token.is_identifier() ? call_opener(token) : Token();
      if (call && is_vote(token)) {
        token = call;
      } else if (const TokenSpan lane = broadcast_lane(token); !lane.empty()) {
        spread = combine(spread, deeper().of(lane));
        token = call;
      } else if (call) {
        spread = combine(spread, is_pure_function(token) ? Divergence::uniform : of_callee(token));
      } else if (token.is_any({"(", "[", "{"})) {
        spread = combine(spread, deeper().of(TokenSpan::inside(token)));
      } else if (!is_member(token) && !token.next().is("::")) {
        spread = combine(spread, of_token(token));
      }
    }
    return spread;
  }

  [[nodiscard]] Divergence of_token(Token token) const {
    if (!token.is_identifier()) {
      return Divergence::uniform;
    }
    if (token.is("threadIdx")) {
      return Divergence::varying;
    }
    const Definition* macro = macro_named(code_, token);
    return macro == nullptr ? variable_(token) : of_result(*macro, macro->body);
  }

  /// Without its arguments, which are judged where they stand.
  [[nodiscard]] Divergence of_result(const Definition& callee, TokenSpan result) const {
    const std::vector<Token> parameters = callee.parameter_names();
    const VariableSpread inside = [&](Token name) {
      const bool given = std::ranges::count(parameters, name.text(), &Token::text) > 0;
      return given || looks_constant(name) ? Divergence::uniform : Divergence::varying;
    };
    return Evaluator(code_, inside, std::min(depth_ - 1, deepest_macro * 2)).of(result);
  }

  const CodeIndex& code_;
  const VariableSpread& variable_;
  int depth_;
};

}  // namespace

Divergence combine(Divergence first, Divergence second) {
  const Divergence wider = std::max(first, second);
  return wider == Divergence::lane_index ? Divergence::varying : wider;
}

Divergence either(Divergence first, Divergence second) {
  return first == second ? first : combine(first, second);
}

Divergence spread_of(TokenSpan expression, const CodeIndex& code, const VariableSpread& variable) {
  constexpr int deepest_expression = 32;
  return Evaluator(code, variable, deepest_expression).of(expression);
}

MaybeNumber constant_value(TokenSpan expression, const CodeIndex& code) {
  std::vector<std::string_view> tokens;
  return append_expansion(expression, code, deepest_macro, tokens) ? evaluate_condition(tokens, {})
                                                                   : std::nullopt;
}

bool looks_constant(Token name) {
  return name.is_any({"blockIdx", "blockDim", "gridDim", "warpSize", "true", "false", "int",
                      "unsigned", "long", "short", "char", "float", "double", "const", "size_t"}) ||
         to_upper(name.text()) == name.text();
}

const Definition* macro_named(const CodeIndex& code, Token name) {
  const auto all = code.definitions(name.text());
  const auto definitions = all.first(std::min(all.size(), most_overloads));
  const auto found = std::ranges::find_if(definitions, [&](const Definition* definition) {
    return definition->is_macro() && (!definition->parameters || name.next().is("("));
  });
  return found == definitions.end() ? nullptr : *found;
}

}  // namespace cuready::port
