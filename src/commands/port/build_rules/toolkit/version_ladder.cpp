// CMake code with a branch for each toolkit that its author knew, and none for the target's.

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "commands/port/build_rules/rules.hpp"
#include "commands/port/engine/line_table.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

/// A test that the toolkit is of one version.
struct Rung {
  const BuildStatement* condition = nullptr;
  std::string_view comparison;
  Version version;
};

std::vector<Rung> rungs_in(const BuildStatement& condition) {
  static const Regex test(
      R"(\b(?:CUDA_VERSION(?:_MAJOR|_STRING)?|CUDAToolkit_VERSION(?:_MAJOR)?)\}?"?\s+)"
      R"re((MATCHES|(?:STR|VERSION_)?EQUAL|VERSION_GREATER_EQUAL)\s+"?(\d+(?:\.\d+)?)"?(?=[\s)]))re");
  std::vector<Rung> rungs;
  for (const Match& match : test.search_all(condition.text)) {
    rungs.push_back({&condition, match[1], Version::parse(match[2]).value_or(Version())});
  }
  return rungs;
}

/// The tests for the newest version that the file names: an `endif` may repeat its `if`.
std::vector<Rung> top_rungs(const BuildFile& file) {
  std::vector<Rung> top;
  for (const BuildStatement& statement : file.statements()) {
    for (const Rung& rung :
         statement.role == StatementRole::condition ? rungs_in(statement) : std::vector<Rung>()) {
      if (!top.empty() && top.front().version < rung.version) {
        top.clear();
      }
      if (top.empty() || top.front().version == rung.version) {
        top.push_back(rung);
      }
    }
  }
  return top;
}

/// From the condition to its `endif`.
std::span<const BuildStatement> branches_from(const BuildStatement& condition) {
  const std::vector<BuildStatement>& all = condition.file->statements();
  const std::span rest(&condition, all.data() + all.size());
  const int inner = condition.depth + (condition.command == "if" ? 1 : 0);
  const auto end = std::ranges::find_if(rest, [&](const BuildStatement& statement) {
    return statement.command == "endif" && statement.depth == inner;
  });
  return {rest.begin(), end};
}

/// Whether the statement refuses the toolkit, or reads what only the branches set.
bool fails_for_want_of(const BuildStatement& failed, const Rung& rung) {
  return std::ranges::any_of(branches_from(*rung.condition), [&](const BuildStatement& inside) {
    return (&inside == &failed && failed.command == "message") ||
           (inside.sets_variable() && &inside < &failed &&
            contains(failed.text, fmt::format("${{{}}}", inside.variable)));
  });
}

const BuildStatement* statement_on_line(const BuildFile& file, std::size_t line) {
  const LineTable lines(file.bytes());
  const auto found = std::ranges::find_if(file.statements(), [&](const BuildStatement& statement) {
    return lines.line_of(file.offset_of(statement.text)) == line;
  });
  return found == file.statements().end() ? nullptr : &*found;
}

std::optional<Change> extend_ladder(const BuildFile& file, std::size_t failed_line,
                                    const PortTarget& target) {
  const std::vector<Rung> top = top_rungs(file);
  const BuildStatement* failed = statement_on_line(file, failed_line);
  if (top.empty() || failed == nullptr || !fails_for_want_of(*failed, top.front()) ||
      top.front().comparison == "VERSION_GREATER_EQUAL" || target.cuda < top.front().version ||
      target.cuda.is_within(top.front().version)) {
    return std::nullopt;
  }
  std::vector<Edit> edits;
  for (const Rung& rung : top) {
    edits.push_back(replace(file, rung.comparison, "VERSION_GREATER_EQUAL"));
  }
  return change_at(file, top.front().comparison, Grade::review,
                   fmt::format("no branch is for CUDA {}; assumes that the one for {} will do",
                               target.cuda.release().text(), top.front().version.text()),
                   std::move(edits));
}

}  // namespace

Changes version_ladder(const RuleContext& context) {
  Changes changes;
  for (const BuildFile& file : context.build.files()) {
    for (const Diagnostic& diagnostic : context.diagnostics) {
      if (file.language() != SourceKind::cmake || diagnostic.path != file.path()) {
        continue;
      }
      if (auto change = extend_ladder(file, diagnostic.line, context.target)) {
        changes.push_back(std::move(*change));
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::build
