#include "commands/port/warp/narrowing.hpp"

#include <algorithm>

#include "util/lists.hpp"

namespace cuready::port {
namespace {

/// The keyword of the one jump that ends `{ ...; jump; }`; otherwise false.
Token closing_jump(const Statement& arm) {
  const bool braced = arm.kind == Statement::Kind::block && !arm.children.empty();
  const Token last = (braced ? arm.children.back() : arm).whole.first();
  return arm.whole.find({"break", "continue", "return"}) == last ? last : Token();
}

Token keyword_of(const Exit& exit) {
  return closing_jump(exit.branch->children[exit.is_else ? 1 : 0]);
}

/// The `if`s at which lanes jump out of a statement, where all that are left reach each of them.
class ExitFinder {
 public:
  explicit ExitFinder(const FunctionFlow& flow) : flow_(flow) {}

  /// False if some lanes may jump in a way that no such `if` decides.
  bool search(const Statement& statement) {
    if (const Divergence jumps = flow_.jumps_out_of(statement); jumps != Divergence::varying) {
      control_ = combine(control_, jumps);
      return true;
    }
    const bool is_branch = statement.kind == Statement::Kind::branch;
    if (is_branch && flow_.control_of(statement) == Divergence::varying) {
      return add_exit(statement);
    }
    control_ = combine(control_, flow_.control_of(statement));
    return (is_branch || statement.kind == Statement::Kind::block) &&
           std::ranges::all_of(statement.children, [&](const auto& each) { return search(each); });
  }

  [[nodiscard]] const std::vector<Exit>& exits() const { return exits_; }
  /// Of the decisions around the exits.
  [[nodiscard]] Divergence control() const { return control_; }

 private:
  bool add_exit(const Statement& branch) {
    const std::vector<Statement>& arms = branch.children;
    const bool is_else = !closing_jump(arms.front());
    if (is_else && !closing_jump(arms.back())) {
      return false;
    }
    exits_.push_back({.branch = &branch, .is_else = is_else});
    return arms.size() == 1 || search(is_else ? arms.front() : arms.back());
  }

  const FunctionFlow& flow_;
  std::vector<Exit> exits_;
  Divergence control_ = Divergence::uniform;
};

class PathNarrower {
 public:
  PathNarrower(const FunctionFlow& flow, WarpMask& mask) : flow_(flow), mask_(mask) {}

  /// The earlier statements of a block, which may let some lanes jump over `reached`.
  Divergence pass_siblings(const Statement& block, const Statement& reached) {
    Divergence control = Divergence::uniform;
    for (const Statement& earlier : std::span(block.children.data(), &reached)) {
      ExitFinder finder(flow_);
      const bool is_followed = finder.search(earlier) && pass_exits(block, earlier, finder.exits());
      control = combine(control, is_followed ? finder.control() : Divergence::varying);
    }
    return control;
  }

  Divergence enter(const Statement& parent, const Statement& statement, const Statement* inner) {
    const Divergence control = flow_.control_of(statement);
    Fork fork{.parent = &parent, .statement = &statement};
    if (control != Divergence::varying || statement.kind == Statement::Kind::opaque) {
      return control;
    }
    const bool is_branch = statement.kind == Statement::Kind::branch;
    fork.otherwise = is_branch && inner != statement.children.data();
    if (fork.otherwise && has(loop_exits_, Exit{.branch = &statement, .is_else = true})) {
      return control;  // The loop's mask has already dropped these lanes.
    }
    const Divergence unfollowed = is_branch ? Divergence::uniform : find_exits(fork);
    const bool needs_votes = fork.condition_differs || !fork.exits.empty();
    return unfollowed != Divergence::varying && (!needs_votes || mask_.narrow(fork)) ? unfollowed
                                                                                     : control;
  }

 private:
  bool pass_exits(const Statement& block, const Statement& earlier,
                  const std::vector<Exit>& exits) {
    if (std::ranges::all_of(exits, [&](const Exit& exit) { return has(loop_exits_, exit); })) {
      return true;
    }
    Fork fork{.parent = &block, .statement = &earlier};
    if (exits.size() == 1 && exits.front().branch == &earlier) {
      fork.otherwise = !exits.front().is_else;
    } else {
      fork.condition_differs = false;
      fork.exits = exits;
    }
    fork.is_passed = true;
    return earlier.kind == Statement::Kind::branch && mask_.narrow(fork);
  }

  /// Gives the spread of the jumps that no vote follows. A lane that continues would miss the vote
  /// at a later `break`, so a loop may have only one of the two.
  Divergence find_exits(Fork& fork) {
    const Statement& loop = *fork.statement;
    const Statement& body = loop.children.front();
    const std::vector<TokenSpan> clauses = loop.head.split(";");
    if (clauses.size() != (loop.whole.first().is("for") ? 3U : 1U)) {
      return Divergence::varying;
    }
    fork.condition_differs = flow_.of(clauses[clauses.size() / 2]) != Divergence::uniform;
    if (body.whole.has("continue") && !flow_.may_leave(loop)) {
      return Divergence::uniform;  // The lanes meet again at each turn.
    }
    ExitFinder finder(flow_);
    const auto continues = [](const Exit& exit) { return keyword_of(exit).is("continue"); };
    if (!finder.search(body)) {
      return Divergence::varying;
    }
    if (std::ranges::any_of(finder.exits(), continues)) {
      return std::ranges::all_of(finder.exits(), continues) ? finder.control()
                                                            : Divergence::varying;
    }
    fork.exits = finder.exits();
    append(loop_exits_, fork.exits);
    return finder.control();
  }

  const FunctionFlow& flow_;
  WarpMask& mask_;
  /// Their votes already keep a loop's mask up to date.
  std::vector<Exit> loop_exits_;
};

}  // namespace

Divergence narrow_along(const FunctionFlow& flow, std::span<const Statement* const> path,
                        WarpMask& mask) {
  PathNarrower narrower(flow, mask);
  Divergence control = flow.gave_up() ? Divergence::varying : Divergence::uniform;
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
