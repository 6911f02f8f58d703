#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "commands/port/rules/rules.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"
#include "commands/port/warp/barriers.hpp"
#include "commands/port/warp/convergence.hpp"
#include "commands/port/warp/lockstep.hpp"

namespace cuready::port::rules {
namespace {

/// The first read of an element that another lane may have written since the last barrier.
Token unordered_read(const CodeIndex& code, const LockstepCandidate& candidate,
                     const LaneTest& differs) {
  std::vector<Token> arrays = candidate.arrays;
  std::erase_if(arrays,
                [](Token name) { return !TokenSpan(statement_start(name), name).has("volatile"); });
  // The index of the last write to each array, before this statement and in it.
  std::map<std::string_view, std::string> written;
  std::map<std::string_view, std::string> being_written;
  for (const Token token : arrays.empty() ? TokenSpan() : candidate.function->body) {
    if (token.is(";")) {
      being_written.merge(written);
      written = std::exchange(being_written, {});
    } else if (token.is("else") || orders_memory(code, token)) {
      written.clear();
    }
    if (!token.next().is("[") || is_declared_here(token) ||
        std::ranges::count(arrays, token.text(), &Token::text) == 0) {
      continue;
    }
    const TokenSpan index = TokenSpan::inside(token.next());
    const auto earlier = written.find(token.text());
    if (!is_assignment(token.next().skip())) {
      if (earlier != written.end() && earlier->second != index.compact()) {
        return token;
      }
    } else if (differs(index)) {
      being_written[token.text()] = index.compact();
    }
  }
  return {};
}

}  // namespace

Changes lockstep_hazard(const RuleContext& context) {
  Changes changes;
  if (!has_independent_lanes(context.target)) {
    return changes;
  }
  Convergence convergence(context.flows);
  for (const LockstepCandidate& candidate : lockstep_candidates(context.code)) {
    const LaneTest differs = [&](TokenSpan index) {
      return convergence.flow_of(*candidate.function).of(index) >= Divergence::lane_index;
    };
    const Token read = unordered_read(context.code, candidate, any_index)
                           ? unordered_read(context.code, candidate, differs)
                           : Token();
    if (read && read.file().reaches_device(read)) {
      changes.push_back(change_at(
          read, Grade::hazard,
          fmt::format("{} is read where another lane may just have written it, with no barrier "
                      "between; from sm_70 on that needs __syncwarp()",
                      read.text())));
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
