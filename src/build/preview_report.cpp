#include "build/preview_report.hpp"

#include <fmt/format.h>

#include "diagnosis/report.hpp"
#include "util/shell.hpp"
#include "util/text.hpp"

namespace cuready {

Report preview_report(const BuildPreview& preview) {
  const auto& toolchain = preview.choice.toolchain;
  Report report{.findings = preview.choice.findings,
                .fields = {{"dry_run", true},
                           {"build_system", name_of(preview.system)},
                           {"build_command", preview.build_command},
                           {"toolchain", json_of(toolchain)},
                           {"command", preview.command}}};
  if (!toolchain) {
    return report;
  }
  std::string text = fmt::format("Would build {} with {}\n", preview.subject, describe(*toolchain));
  if (!preview.build_command.empty()) {
    text += fmt::format("  $ {}\n", shell_join(preview.build_command));
  }
  if (!preview.command.empty()) {
    text += fmt::format("Would run\n  $ {}\n", shell_join(preview.command));
  }
  report.body = printable(text);
  return report;
}

}  // namespace cuready
