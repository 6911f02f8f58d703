#include "port/warp/narrowing.hpp"

#include <algorithm>

#include "util/lists.hpp"

namespace cuready::port {
namespace {

/// The keyword of the one jump that ends `if (...) { ...; jump; }`; otherwise false.
Token exit_keyword(const Statement& statement) {
  if (statement.kind != Statement::Kind::branch || statement.children.size() != 1) {
    return {};
  }
  const Statement& arm = statement.children.front();
  const bool braced = arm.kind == Statement::Kind::block && !arm.children.empty();
  const Token last = (braced ? arm.children.back() : arm).whole.first();
  return arm.whole.find({"break", "continue", "return"}) == last ? last : Token();
}

class PathNarrower {
 public:
  PathNarrower(const FunctionFlow& flow, WarpMask& mask) : flow_(flow), mask_(mask) {}

  /// The earlier statements of a block, which may let some lanes jump over `reached`.
  Spread pass_siblings(const Statement& block, const Statement& reached) {
    Spread control = Spread::uniform;
    for (const Statement& earlier : std::span(block.children.data(), &reached)) {
      const Spread jumps = flow_.jumps_out_of(earlier);
      const bool followed =
          jumps == Spread::varying && exit_keyword(earlier) &&
          (has(loop_exits_, &earlier) ||
           mask_.narrow({.parent = &block, .statement = &earlier, .otherwise = true}));
      control = followed ? control : combine(control, jumps);
    }
    return control;
  }

  Spread enter(const Statement& parent, const Statement& statement, const Statement* inner) {
    const Spread control = flow_.control_of(statement);
    Fork fork{.parent = &parent, .statement = &statement};
    if (control != Spread::varying || statement.kind == Statement::Kind::opaque) {
      return control;
    }
    if (statement.kind == Statement::Kind::branch) {
      fork.otherwise = inner != statement.children.data();
    } else if (!find_exits(fork)) {
      return control;
    }
    const bool needs_votes = fork.condition_differs || !fork.exits.empty();
    return !needs_votes || mask_.narrow(fork) ? Spread::uniform : control;
  }

 private:
  /// False unless the lanes part only at plain `if`s of the loop's body. A lane that continues
  /// would miss the vote at a later `break`, so a loop may have only one of the two.
  bool find_exits(Fork& fork) {
    const Statement& loop = *fork.statement;
    const Statement& body = loop.children.front();
    const std::vector<Span> clauses = loop.head.split(";");
    if (clauses.size() != (loop.whole.first().is("for") ? 3U : 1U)) {
      return false;
    }
    fork.condition_differs = flow_.of(clauses[clauses.size() / 2]) != Spread::uniform;
    if (body.kind != Statement::Kind::block) {
      return !body.whole.find({"break", "continue", "return"}) && fork.condition_differs;
    }
    bool continues = false;
    for (const Statement& child : body.children) {
      if (flow_.jumps_out_of(child) != Spread::varying) {
        continue;
      }
      const Token keyword = exit_keyword(child);
      if (!keyword) {
        return false;
      }
      continues = continues || keyword.is("continue");
      if (!keyword.is("continue")) {
        fork.exits.push_back(&child);
      }
    }
    append(loop_exits_, fork.exits);
    return !continues || fork.exits.empty();
  }

  const FunctionFlow& flow_;
  WarpMask& mask_;
  /// Their votes already keep a loop's mask up to date.
  std::vector<const Statement*> loop_exits_;
};

}  // namespace

Spread narrow_along(const FunctionFlow& flow, std::span<const Statement* const> path,
                    WarpMask& mask) {
  PathNarrower narrower(flow, mask);
  Spread control = flow.gave_up() ? Spread::varying : Spread::uniform;
  for (std::size_t level = 1; level < path.size(); ++level) {
    const Statement& parent = *path[level - 1];
    const Statement& statement = *path[level];
    const Statement* inner = level + 1 < path.size() ? path[level + 1] : nullptr;
    if (parent.kind == Statement::Kind::block) {
      control = combine(control, narrower.pass_siblings(parent, statement));
    }
    // All the lanes that reach an `if` evaluate its condition.
    if (inner != nullptr || statement.kind != Statement::Kind::branch) {
      control = combine(control, narrower.enter(parent, statement, inner));
    }
  }
  return control;
}

}  // namespace cuready::port
