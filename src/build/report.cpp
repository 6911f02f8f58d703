#include "build/report.hpp"

#include <fmt/format.h>

#include "diagnosis/report.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

Json build_result_fields(const BuildResult& result) {
  return {{"built", result.succeeded},
          {"build_system", name_of(result.system)},
          {"toolchain", result.toolchain ? json_of(*result.toolchain) : Json()},
          {"programs", result.programs}};
}

std::string built_programs_words(const BuildResult& result, const std::string& working_directory) {
  constexpr std::size_t most_named = 5;
  if (result.programs.size() > most_named) {
    return " " + counted(result.programs.size(), "program");
  }
  std::vector<std::string> names;
  for (const std::string& program : result.programs) {
    names.push_back(path::relative_to(program, working_directory));
  }
  return names.empty() ? "" : " " + join(names, ", ");
}

}  // namespace

Report build_report(const BuildResult& result, const std::string& working_directory,
                    const Style& style) {
  Report report{.findings = result.findings,
                .fields = build_result_fields(result),
                .exit_status = result.succeeded ? 0 : 1};
  if (result.succeeded) {
    report.closing = fmt::format("{} Built{}\n", style.mark(Mark::good),
                                 printable(built_programs_words(result, working_directory)));
  }
  return report;
}

Report run_report(const RunResult& result) {
  std::vector<Finding> findings = result.findings;
  append(findings, result.build.findings);
  Json fields = build_result_fields(result.build);
  fields["command"] = result.command;
  fields["exit_status"] = result.exit_status ? Json(*result.exit_status) : Json();
  return {.findings = ranked(findings),
          .fields = std::move(fields),
          .exit_status = result.exit_status.value_or(1),
          .remarks_to_stderr = true};
}

}  // namespace cuready
