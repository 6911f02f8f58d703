// The names that scripts spell out. Lines are added to the lists in fixtures/, and never changed or
// removed.
//
// Each stored format has its sample beside its reader's tests: Snapshot.Version1OpensWhole,
// Apply.AJournalOfVersion1IsStillUndone, ProjectConfig.Version1ReadsAsNotepadSavesIt,
// PartRecord.ReadsAndWritesVersion1 and BuildRecord.ReadsWhatVersionOneStored. Those of a target
// and of what was sent to one are in end_to_end/target_test.cpp and workflow/sync_test.cpp.

#include <gmock/gmock.h>

#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "commands/port/engine/rule.hpp"
#include "support/locations.hpp"
#include "support/sandbox.hpp"
#include "util/embedded.hpp"
#include "util/text.hpp"

namespace cuready::test {
namespace {

std::vector<std::string> frozen_lines(const std::string& name) {
  const std::string text = read_text(source_path("tests/contract/fixtures/" + name));
  const std::vector<std::string_view> lines = split_lines(text);
  EXPECT_FALSE(lines.empty()) << name;
  return {lines.begin(), lines.end()};
}

Result<cli::Invocation> invocation_of(std::string_view line) {
  const std::vector<std::string_view> words = split_words(line);
  return cli::parse_command_line(std::vector<std::string>(words.begin(), words.end()),
                                 cli::all_commands(), {});
}

TEST(FrozenNames, EveryCommandLineIsStillAccepted) {
  for (const std::string& line : frozen_lines("command_lines.txt")) {
    const auto invocation = invocation_of(line);
    EXPECT_TRUE(invocation) << line << ": " << invocation.error().message;
  }
  EXPECT_FALSE(invocation_of("check --never-promised"));
}

TEST(FrozenNames, EveryFindingStillHasItsCause) {
  for (const std::string& id : frozen_lines("finding_ids.txt")) {
    EXPECT_TRUE(find_embedded_file("data/causes/" + id + ".toml")) << id;
  }
}

TEST(FrozenNames, EveryPortRuleIsStillThere) {
  std::vector<std::string> ids;
  for (const auto rules : {port::source_rules(), port::build_rules()}) {
    for (const port::PortRule& rule : rules) {
      ids.emplace_back(rule.id);
    }
  }
  for (const std::string& id : frozen_lines("port_rules.txt")) {
    EXPECT_THAT(ids, testing::Contains(id));
  }
}

}  // namespace
}  // namespace cuready::test
