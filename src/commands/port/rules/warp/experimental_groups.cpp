// Tiles of more than one warp left cooperative_groups::experimental in CUDA 12.

#include <fmt/format.h>

#include "commands/port/rules/rules.hpp"
#include "commands/port/rules/runtime/toolkit_names.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"

namespace cuready::port::rules {

Changes experimental_groups(const RuleContext& context) {
  Changes changes;
  if (context.target.cuda < Version{12}) {
    return changes;
  }
  for (const Token space : qualified_uses(context.code, "cooperative_groups", "experimental")) {
    const Token name = space.next().is("::") ? space.next().next() : Token();
    if (!name.is_any({"block_tile_memory", "this_thread_block", "tiled_partition"})) {
      continue;
    }
    Change change =
        change_at(name, Grade::exact, fmt::format("{} is no longer experimental", name.text()),
                  {replace(TokenSpan(space, name), "")});
    if (name.is("block_tile_memory")) {  // Its first argument, the size of a value, went.
      const Token closer = after_angles(name.next()).previous();
      const std::vector<TokenSpan> sizes = split_typed_list({name.next().next(), closer});
      if (!sizes.empty()) {
        const Token kept = sizes.size() > 1 ? sizes[1].first() : closer;
        change.edits.push_back({name.file().path(), name.next().end(), kept.begin(), ""});
      }
    }
    changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace cuready::port::rules
