#include "commands/port/verifying.hpp"

#include <fmt/format.h>

#include <array>

#include "host/conventions.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"
#include "verification/before_port.hpp"
#include "verification/report.hpp"

namespace cuready::cli {
namespace {

struct CoverageWords {
  const char* json;
  const char* heading;
};

/// In the order of verification::Coverage.
constexpr std::array<CoverageWords, 4> coverage_words = {{
    {"agreed", "In kernels that ran and were right"},
    {"ran", "In kernels that ran, but were not shown to be right"},
    {"never_reached", "In device code that this run never reached"},
    {"outside_kernels", "Outside the kernels, where a run is not followed"},
}};

void add_coverage(const port::PortResult& result, const verification::Verification& verified,
                  Report& report) {
  std::array<std::string, coverage_words.size()> places;
  for (std::size_t i = 0; i < result.outcome.notes.size(); ++i) {
    const auto& note = result.outcome.notes[i];
    const auto coverage =
        static_cast<std::size_t>(verification::coverage_of(verified, note.path, note.ported_line));
    report.fields["edits"][i]["coverage"] = coverage_words.at(coverage).json;
    if (note.grade == port::Grade::review || note.grade == port::Grade::hazard) {
      places.at(coverage) += fmt::format("  {}:{}  {} ({})\n", note.path, note.ported_line,
                                         note.rule, port::grade_name(note.grade));
    }
  }
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (!places.at(i).empty()) {
      report.closing +=
          fmt::format("{}:\n{}", coverage_words.at(i).heading, printable(places.at(i)));
    }
  }
}

}  // namespace

Result<Report> with_verification(Context& context, const port::PortResult& result,
                                 verification::VerifyRequest request, Report report) {
  request.input = verification::read_piped_input(context.host, context.console);
  const auto verified =
      verification::version_before_port(context.host, result.directory).and_then([&](auto old) {
        // Code that needed no edit is still compared with itself as an older toolkit builds it.
        request.old_version = std::move(old).value_or(verification::OldVersion());
        return verification::verify_project(context.host, context.console, request);
      });
  if (!verified) {
    return failure(verified.error().kind,
                   "the port was written, but could not be verified: " + verified.error().message);
  }
  const Report ending = verification::verification_report(*verified, context.style);
  append(report.findings, ending.findings);
  report.findings = ranked(report.findings);
  report.fields["verification"] = ending.fields;
  report.fields["result"] = ending.fields["result"];
  report.closing += "\n" + ending.body;
  if (verified->verification.run) {
    add_coverage(result, verified->verification, report);
  }
  report.closing += ending.closing;
  report.exit_status = ending.exit_status;
  return report;
}

std::string unverified_line(const Context& context, const std::vector<std::string>& build_command) {
  const HostFacts& facts = context.host.facts();
  std::vector<std::string> words = {"cuready verify", context.subject.project,
                                    context.subject.options()};
  if (!build_command.empty()) {
    words.push_back(command_text(
        facts, std::vector<std::string>{"--build", command_text(facts, build_command)}));
  }
  std::erase(words, "");
  return printable(fmt::format("The port has not been verified. To do that: {} -- PROGRAM ARGS\n",
                               join(words, " ")));
}

}  // namespace cuready::cli
