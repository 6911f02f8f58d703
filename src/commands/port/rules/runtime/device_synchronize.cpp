// Since CUDA 12 a kernel cannot wait for the kernels that it launched. What followed the wait can
// run in a tail launch, which starts once they and the kernel itself have ended.

#include <algorithm>
#include <ranges>

#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/semantic/execution_space.hpp"
#include "commands/port/semantic/macros.hpp"
#include "commands/port/shim/supply.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/statement.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "util/lists.hpp"

namespace cuready::port::rules {
namespace {

/// Whether the token means something else, or nothing, in another kernel.
bool needs_its_thread(const CodeIndex& code, Token token, int depth) {
  if (token.is_any({"threadIdx", "blockIdx", "blockDim", "gridDim", "__shared__", "goto"}) ||
      token.text().starts_with("__sync") || token.text().starts_with("__shfl") ||
      token.text().starts_with("__ballot") || token.is_any({"__any", "__all"})) {
    return true;
  }
  const auto reaches = [&](const Definition* callee) {
    return execution_space(code, *callee) != ExecutionSpace::kernel &&
           (depth == 0 || std::ranges::any_of(callee->body, [&](Token inner) {
              return needs_its_thread(code, inner, depth - 1);
            }));
  };
  return token.is_identifier() && std::ranges::any_of(nearest_definitions(code, token), reaches);
}

/// `cudaDeviceSynchronize();`, alone or as the only argument of a check.
bool is_whole_statement(TokenSpan statement, Token call) {
  const TokenSpan wait(call, call.next().skip());
  const TokenSpan argument = TokenSpan::inside(statement.first().next());
  return (statement.first() == call && wait.stop() == statement.last()) ||
         (argument.first() == call && argument.stop() == wait.stop() &&
          argument.stop().next() == statement.last());
}

/// Whether the kernel ends when the block or arm that holds the last statement does.
bool is_in_last_block(const std::vector<const Statement*>& path) {
  for (std::size_t level = 1; level + 1 < path.size(); ++level) {
    const Statement& parent = *path[level - 1];
    if ((path[level]->kind != Statement::Kind::block &&
         path[level]->kind != Statement::Kind::branch) ||
        (parent.kind == Statement::Kind::block && path[level] != &parent.children.back())) {
      return false;
    }
  }
  return true;
}

Change port_wait(const CodeIndex& code, Token call) {
  constexpr int deepest_callee = 3;
  const Definition& kernel = *call.file().definition_at(call);
  const Statement body = parse_block(kernel.body);
  const std::vector<const Statement*> path = body.path_to(call);
  const TokenSpan wait = path.back()->whole;
  if (execution_space(code, kernel) == ExecutionSpace::kernel && path.size() > 1 &&
      is_whole_statement(wait, call) && is_in_last_block(path)) {
    const Statement& parent = *path[path.size() - 2];
    const bool is_in_block = parent.kind == Statement::Kind::block;
    const TokenSpan rest(wait.stop(),
                         is_in_block ? parent.children.back().whole.stop() : wait.stop());
    if (rest.empty() || rest.compact() == "return;") {
      return change_at(
          call, Grade::exact,
          "a kernel can no longer wait for those that it launched, and ends after them anyway",
          {is_in_block ? erase(wait) : replace(wait, "{}")});
    }
    const auto is_bound = [&](Token token) {
      return needs_its_thread(code, token, deepest_callee);
    };
    if (!kernel.body.has("__shared__") && std::ranges::none_of(rest, is_bound) &&
        !TokenSpan(wait.first(), rest.stop()).crosses_branches() &&
        !rest.has("cudaDeviceSynchronize")) {
      return change_at(
          call, Grade::review,
          "a kernel can no longer wait for those that it launched, so what follows runs in a tail "
          "launch; assumes that no other thread waits for it, and no pointer leads to a local "
          "variable",
          {replace(wait, "cuready::after_launches([=]() mutable {"),
           insert_after(rest.last(), "\n" + std::string(indentation_of(wait.first())) + "});")});
    }
  }
  return change_at(
      call, Grade::manual,
      "since CUDA 12 a kernel cannot wait for the kernels that it launched, and no local edit "
      "keeps the behaviour; move what follows into a kernel launched in cudaStreamTailLaunch, "
      "or drop the call if nothing here reads their results");
}

}  // namespace

Changes device_synchronize(const RuleContext& context) {
  static const Shim shim("cuready_tail_launch.h");
  Changes changes;
  if (context.target.cuda < Version{12}) {
    return changes;
  }
  for (const Token use : toolkit_uses(context.code, "cudaDeviceSynchronize")) {
    if (is_device_only(context.code, use)) {
      changes.push_back(port_wait(context.code, use));
    }
  }
  append(changes,
         supply_shim(context, shim, qualified_uses(context.code, "cuready", "after_launches"),
                     Grade::exact, "includes cuready_tail_launch.h"));
  return changes;
}

}  // namespace cuready::port::rules
