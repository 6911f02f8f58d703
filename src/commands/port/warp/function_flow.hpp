#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "commands/port/syntax/statement.hpp"
#include "commands/port/warp/effects.hpp"
#include "commands/port/warp/spread.hpp"

namespace cuready::port {

/// Where the lanes that enter a function or macro together may part, by abstract interpretation
/// of its statements over Spread. Lanes that return from a kernel are gone, and part from no one.
class FunctionFlow {
 public:
  /// `parameters` has the spread of each parameter; a missing one is `varying`.
  FunctionFlow(const Definition& definition, const CodeIndex& code,
               std::span<const Divergence> parameters);

  [[nodiscard]] const Statement& body() const { return body_; }

  /// If so, nothing else that it says can be relied on.
  [[nodiscard]] bool gave_up() const { return gave_up_; }

  /// The spread of an expression in the body.
  [[nodiscard]] Divergence of(TokenSpan expression) const;
  /// The spread of the decision to run a branch's or loop's children.
  [[nodiscard]] Divergence control_of(const Statement& statement) const;
  /// Whether a test around the token plainly differs among lanes: it names the lane, or an element
  /// that is the lane's own. A test that the analysis merely cannot follow does not count.
  [[nodiscard]] bool is_behind_lane_test(Token site, Statement::Kind kind) const;
  /// The spread of the `break`, `continue` and `return` statements that leave a statement.
  [[nodiscard]] Divergence jumps_out_of(const Statement& statement) const;
  /// Whether a `break` or `return` may take a lane that stays in the kernel out of the loop.
  [[nodiscard]] bool may_leave(const Statement& loop) const;
  /// The spread of the jumps that may pass over a statement.
  [[nodiscard]] Divergence skips_over(const Statement& statement) const;

 private:
  using Variables = std::map<std::string_view, Divergence>;

  /// What running a statement does, seen from outside it. Absent jumps are empty.
  struct Effect {
    Variables written;
    std::optional<Divergence> leaves_loop;
    std::optional<Divergence> returns;

    [[nodiscard]] Divergence jumps() const;
    void add(const Effect& other);
    /// As seen from around a decision of that spread.
    void depend_on(Divergence control);
  };

  /// What the tokens of a simple statement say, whatever its variables hold.
  struct Reading {
    Effect jumps;
    std::vector<Token> declared;
    std::vector<Write> writes;
  };

  const Reading& reading_of(TokenSpan statement);
  Effect run(const Statement& statement, Variables& variables);
  Effect run_by_kind(const Statement& statement, Variables& variables);
  Effect run_simple(TokenSpan statement, Variables& variables);
  Effect run_block(const Statement& block, Variables& variables);
  Effect run_branch(const Statement& branch, Variables& variables);
  Effect run_switch(const Statement& choice, Variables& variables);
  Effect run_loop(const Statement& loop, Variables& variables);
  Effect run_opaque(const Statement& statement, Variables& variables);
  [[nodiscard]] Effect jumps_in(TokenSpan statement) const;
  /// Records the spread that each variable has here.
  void observe(TokenSpan expression, const Variables& variables);
  [[nodiscard]] std::size_t place_of(Token token) const;
  [[nodiscard]] Divergence of_outside_name(Token name) const;
  static bool merge(Variables& variables, const Variables& written);
  void end_scope(TokenSpan declaration, const Variables& outer, Variables& inner, Effect& effect);

  const Definition& definition_;
  const CodeIndex& code_;
  Statement body_;
  /// Names that are not the function's own may then be members or the caller's variables.
  bool sees_outside_variables_;
  /// Set by `goto`, by braces that `#if` unbalances, and by running out of steps.
  bool gave_up_;
  std::size_t steps_left_;
  /// Kept during the analysis, which runs a loop's statements several times.
  std::map<std::pair<Token, Token>, Reading> readings_;
  /// For each token of the body that names a variable.
  std::vector<std::optional<Divergence>> uses_;
  std::map<const Statement*, Divergence> controls_;
  std::map<const Statement*, Divergence> skips_;
  std::map<const Statement*, Divergence> jumps_;
};

}  // namespace cuready::port
