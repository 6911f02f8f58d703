// Functors and lambdas are called through objects, which are followed from where they are made
// through variables, members, arguments and template parameters. Whatever else is done with one
// counts as giving it to an unseen caller.

#include <algorithm>
#include <set>

#include "commands/port/semantic/aliases.hpp"
#include "commands/port/semantic/callers.hpp"
#include "commands/port/semantic/macros.hpp"
#include "commands/port/syntax/declarator.hpp"
#include "commands/port/syntax/syntax.hpp"

namespace cuready::port {
namespace {

/// A callable that spreads further than this is not followed to its end.
constexpr std::size_t most_traced_uses = 512;

/// The function's name in `name(`, `name<T>(` or `name<<<grid, block>>>(`, given the `(`.
Token callee_before(Token opener) {
  Token last = opener.previous();
  if (last.is(">>>")) {
    while (last && !last.is_any({"<<<", ";"})) {
      last = last.previous();
    }
    last = last.previous();
  }
  return last.is_any({">", ">>"}) ? template_name(last) : last;
}

std::size_t position_in(const std::vector<TokenSpan>& list, Token token) {
  return static_cast<std::size_t>(
      std::ranges::find_if(list, [&](TokenSpan item) { return item.holds(token); }) - list.begin());
}

/// What stands between a `<` and its `>`.
std::vector<TokenSpan> angle_list(Token opener) {
  const Token after = after_angles(opener);
  return split_typed_list({opener.next(), after.previous().is(">") ? after.previous() : after});
}

class CallableTracer {
 public:
  explicit CallableTracer(const CodeIndex& code) : code_(code) {}

  OverloadSet trace_lambda(const Definition& lambda) {
    set_.parameter_lists = {lambda.parameters};
    set_.is_open = !lambda.parameters;
    follow_value(lambda.whole);
    return set_;
  }

  OverloadSet trace_functor(const Definition& method) {
    const Token owner = qualifier_of(method.name);
    const std::vector<std::string_view> classes =
        owner ? std::vector{(owner.is_identifier() ? owner : template_name(owner)).text()}
              : class_names(method.name.enclosing());
    set_.is_open = set_.has_unseen_callers = classes.empty() || method.name.in_directive();
    for (const std::string_view name : set_.is_open ? std::vector<std::string_view>() : classes) {
      follow_types(code_.find(name));
    }
    return set_;
  }

 private:
  bool is_new(Token use) {
    set_.has_unseen_callers = set_.has_unseen_callers || seen_.size() == most_traced_uses;
    return seen_.size() < most_traced_uses && seen_.insert(use).second;
  }

  /// The uses of a name that is declared here: in its function, or else anywhere.
  [[nodiscard]] std::vector<Token> uses_of(Token declared) const {
    const Definition* function = declared.file().definition_at(declared);
    std::vector<Token> uses =
        function != nullptr ? declared.file().find(declared.text()) : code_.find(declared.text());
    std::erase_if(uses, [&](Token use) {
      return use == declared || (function != nullptr && !function->whole.holds(use));
    });
    return uses;
  }

  void follow_types(const std::vector<Token>& uses) {
    for (const Token use : uses) {
      if (is_new(use)) {
        follow_type(use);
      }
    }
  }

  void follow_type(Token use) {
    if (const Definition* constructor = use.file().definition_at(use);
        constructor != nullptr && constructor->name == use) {
      return;
    }
    const Token after = use.next().is("<") ? after_angles(use.next()) : use.next();
    Token declared = after;
    while (declared.is_any({"const", "&", "&&", "*"})) {
      declared = declared.next();
    }
    if (use.previous().is_any({"struct", "class"}) && !declared.is_identifier()) {
      read_class(TokenSpan(after, statement_end(after)).find_outer({"{"}));
    } else if (after.is("::")) {
      add_operator(after.next());
    } else if (const Token alias = alias_given_to(use)) {
      follow_types(uses_of(alias));
    } else if (after.is_any({"(", "{"}) && use.file().definition_at(use) != nullptr) {
      follow_value({operand_ending_at(use).first(), after.skip()});
    } else if (declared.is_identifier() && !type_declared_at(declared).empty()) {
      follow_variable(declared);
    } else if (!after.is("(")) {
      follow_template_argument(use);
    }
  }

  void read_class(Token brace) {
    for (const Token token : TokenSpan::inside(brace)) {
      const bool is_declaration = token.enclosing() == brace;
      if (is_declaration) {
        add_operator(token);
      }
      // The object may call itself, or hand itself on.
      set_.has_unseen_callers = set_.has_unseen_callers ||
                                (token.is("this") && !token.next().is("->")) ||
                                (token.is("operator") && !is_declaration);
    }
  }

  void add_operator(Token keyword) {
    if (keyword.is("operator") && keyword.next().is("(") && keyword.next().skip().is("(")) {
      set_.parameter_lists.push_back(keyword.next().skip());
    }
  }

  void follow_template_argument(Token use) {
    Token opener = use;
    while (opener && !opener.is_any({"<", ";", "{", "("})) {
      opener = opener.previous();
    }
    const auto templates = code_.definitions(opener.previous().text());
    const std::size_t position = position_in(angle_list(opener), use);
    bool is_followed = opener.is("<") && !templates.empty() && templates.size() <= most_overloads;
    for (const Definition* function : is_followed ? templates : templates.first(0)) {
      const std::vector<TokenSpan> names = angle_list(function->specifiers().find({"<"}));
      is_followed = is_followed && position < names.size() && names[position].size() == 2;
      follow_types(is_followed ? uses_of(names[position].last()) : std::vector<Token>());
    }
    set_.has_unseen_callers = set_.has_unseen_callers || !is_followed;
  }

  void follow_variable(Token declared) {
    if (!is_new(declared)) {
      return;
    }
    const Definition* around = declared.file().definition_at(declared);
    // A function that returns the callable gives it to callers that are not followed.
    if (!declared || (declared.next().is("(") && (around == nullptr || around->name == declared))) {
      set_.has_unseen_callers = true;
      return;
    }
    // A parameter's type may be deduced, and other objects be made of it.
    for (const Token word : around != nullptr ? around->specifiers() : TokenSpan()) {
      if (word.previous().is_any({"class", "typename"}) &&
          type_declared_at(declared).has(word.text())) {
        follow_types(uses_of(word));
      }
    }
    for (const Token use : uses_of(declared)) {
      if (type_declared_at(use).empty() && is_new(use)) {
        follow_value(operand_ending_at(use));
      }
    }
  }

  void follow_value(TokenSpan value) {
    const Token before = value.first().previous();
    const Token after = value.stop();
    const Definition* around = value.first().file().definition_at(value.first());
    if (after.is("(")) {
      if (around != nullptr && around->body.holds(after)) {
        set_.calls.push_back({value, after});
      }
    } else if (before.is_any({"(", ","}) && after.is_any({",", ")"})) {
      follow_argument(value.first());
    } else if (before.is("=") && !type_declared_at(before.previous()).empty()) {
      follow_variable(before.previous());
    } else if (!after.is_any({".", "="}) || after.next().is("operator")) {
      set_.has_unseen_callers = true;
    }
  }

  void follow_argument(Token first) {
    const Token opener = first.enclosing();
    const Token callee = callee_before(opener);
    const std::size_t position = position_in(arguments(opener), first);
    const std::vector<const Definition*> callees = nearest_definitions(code_, callee);
    bool is_followed = false;
    for (const Definition* function : callees) {
      const std::vector<Token> names = function->parameter_names();
      if (position < names.size() && names[position]) {
        is_followed = !TokenSpan::inside(function->parameters).has("...");
        follow_variable(names[position]);
      }
    }
    set_.has_unseen_callers =
        set_.has_unseen_callers || !is_followed || callees.size() > most_overloads;
  }

  const CodeIndex& code_;
  OverloadSet set_{.is_called_through_objects = true};
  std::set<Token> seen_;
};

}  // namespace

OverloadSet trace_callable(const CodeIndex& code, const Definition& function) {
  CallableTracer tracer(code);
  return function.is_lambda() ? tracer.trace_lambda(function) : tracer.trace_functor(function);
}

}  // namespace cuready::port
