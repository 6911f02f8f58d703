#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/finding.hpp"
#include "output/json.hpp"
#include "output/style.hpp"

namespace cuready {

/// A command's result, ready to print in either form.
struct Report {
  /// Text before the findings. It is printed as it is, so it must be safe on a terminal.
  std::string body;
  /// The root cause first.
  std::vector<Finding> findings;
  /// Text after the findings.
  std::string closing;
  /// What the JSON object holds besides "schema" and "findings".
  Json fields = Json::object();
  /// Without one, the status is 1 if there is an error finding and else 0.
  std::optional<int> exit_status;
  /// For when standard output is a patch, a script or another program's: in text form, the
  /// findings and the closing go to standard error.
  bool remarks_to_stderr = false;
};

/// For a command that has nothing to show but why it could not do its job.
Report failure_report(Finding finding);

/// The findings and the closing, as text.
std::string render_remarks(const Report& report, const Style& style);
std::string render_json(const Report& report);
int exit_status_of(const Report& report);

/// "cuready check --on nano", where `options` are the user's that it must keep, or "".
std::string suggested_command(std::string_view command, std::string_view options);

}  // namespace cuready
