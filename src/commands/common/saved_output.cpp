#include "commands/common/saved_output.hpp"

#include <fmt/format.h>

#include "apply/overwrite.hpp"
#include "host/folders.hpp"
#include "host/typed_path.hpp"

namespace cuready::cli {

Result<void> write_named_file(Context& context, const std::string& typed, std::string_view bytes) {
  const std::string file = absolute_path(context.host.facts(), typed);
  return save_output(context.host, file, bytes).map([&](const SavedOutput& saved) {
    if (saved.is_undoable) {
      context.console.progress(fmt::format("To get the earlier {} back: cuready undo {}", typed,
                                           typed_path(context.host.facts(), file)));
    } else if (saved.earlier) {
      context.console.progress(fmt::format("The earlier {} is now {}", typed, *saved.earlier));
    }
  });
}

}  // namespace cuready::cli
