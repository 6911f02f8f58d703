#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/finding.hpp"
#include "util/result.hpp"

// Every finding's words come from data/causes/ID.toml, so that a cause has one id and one text
// whichever command meets it:
//
//   title = "The host GCC is too new for the toolkit"     # The summary when none below fits.
//   severity = "error"                                    # The default.
//   explanation = "..."                                   # For the manual.
//   summary = ["{compiler} is too new for CUDA {cuda}"]   # The first whose values are all known.
//
//   [[fix]]
//   summary = ["Use {fitting}, already installed"]        # Likewise. If none fits, no fix.
//   command = "cuready exec -- make"                      # Likewise. If none fits, no command.
//   when = "fitting"                                      # Only if these values are known.
//   unless = "log"                                        # Only if these are not.
//   alternative = true                                    # After another fix, "Or" leads it.
//
//   [[jetson_fix]]                                        # Where `jetson` is known, these stand in
//   summary = "Install JetPack's"                         # for every [[fix]].
//
// In a command a value is quoted for the shell; `{name!}` inserts it as it is. So does
// `{name?TEXT}`, which stands for TEXT if the value is unknown. `${NAME}` and braces around
// anything but a lower-case name are plain text.
//
// The command line adds these values to every finding, as words of a command:
//
//   on        "--on nano", when the work is on a target
//   project   the project's directory, unless that is "."
//   given     the user's --cuda, --compiler and --arch; given_cuda, given_compiler and given_arch
//             have one each, for a fix that changes another
namespace cuready {

/// What is known about one occurrence of a cause. An empty value counts as unknown.
using CauseValues = std::map<std::string, std::string, std::less<>>;

struct FixTemplate {
  std::vector<std::string> summaries;
  std::vector<std::string> commands;
  std::vector<std::string> when;
  std::vector<std::string> unless;
  bool is_alternative = false;
};

struct Cause {
  std::string id;
  std::string title;
  Severity severity = Severity::error;
  std::string explanation;
  std::vector<std::string> summaries;
  std::vector<FixTemplate> fixes;
  std::vector<FixTemplate> jetson_fixes;
};

/// Sorted.
std::vector<std::string> all_cause_ids();
/// An unknown id is a bug, and throws.
Cause load_cause(std::string_view id);

Finding make_finding(std::string_view id, const CauseValues& values = {},
                     std::vector<std::string> evidence = {});
/// With its fixes written again under `more` as well. One that no longer applies is dropped.
Finding with_values(Finding finding, const CauseValues& more);
Finding with_severity(Finding finding, Severity severity);
/// How a command that could not do its job reports that.
Finding finding_from(const Error& error);

}  // namespace cuready
