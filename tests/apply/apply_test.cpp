#include "apply/apply.hpp"

#include <gmock/gmock.h>

#include "apply/undo.hpp"
#include "support/locations.hpp"
#include "support/memory_host.hpp"
#include "support/required.hpp"
#include "support/sandbox.hpp"

namespace cuready::test {
namespace {

using testing::HasSubstr;

class Apply : public testing::Test {
 protected:
  Apply() {
    host.add_file("/p/a.cu", "old a");
    required(host.write_file("/p/" + odd_name, "old b", true));
  }

  void expect_original() {
    EXPECT_EQ(host.contents("/p/a.cu"), "old a");
    EXPECT_EQ(host.contents("/p/" + odd_name), "old b");
    EXPECT_TRUE(required(host.ask(StatFile{"/p/" + odd_name})).executable);
    EXPECT_FALSE(host.ask(StatFile{"/p/shims"}));
  }

  Result<std::optional<Plan>> undo(const std::string& directory = "/p") {
    return undo_last_change(host, {.directory = directory}, false);
  }

  MemoryHost host;
  std::string odd_name = "\xD6\xD0 \"100%\"\n.sh";
  Plan plan = {.summary = "port",
               .root = "/p",
               .changes = {{"a.cu", "old a", "new a"},
                           {odd_name, "old b", std::nullopt},
                           {"shims/deep/c.h", std::nullopt, "new c"}}};
};

TEST_F(Apply, UndoRestoresEverythingOnce) {
  required(apply_plan(host, plan));
  EXPECT_EQ(host.contents("/p/a.cu"), "new a");
  EXPECT_EQ(host.contents("/p/" + odd_name), std::nullopt);
  EXPECT_EQ(required(required(undo())).summary, "port");
  expect_original();
  EXPECT_EQ(required(undo()), std::nullopt);
}

TEST_F(Apply, RefusesAFileThatIsNotAsPlanned) {
  host.add_file("/p/shims/deep/c.h", "the user's");
  EXPECT_THAT(apply_plan(host, plan).error().message, HasSubstr("c.h already exists"));
  EXPECT_EQ(host.contents("/p/a.cu"), "old a");
}

TEST_F(Apply, AFullDiskAtAnyWriteIsUndone) {
  int writes = 0;
  for (; (host.writes_left = writes, !apply_plan(host, plan)); ++writes) {
    host.writes_left.reset();
    required(undo());
    expect_original();
  }
  EXPECT_EQ(writes, 5);
}

TEST_F(Apply, AnInterruptedUndoCanBeRunAgain) {
  required(apply_plan(host, plan));
  host.writes_left = 1;
  EXPECT_FALSE(undo());
  host.writes_left.reset();
  required(undo());
  expect_original();
}

TEST_F(Apply, UndoKeepsLaterEdits) {
  required(apply_plan(host, plan));
  host.add_file("/p/shims/deep/c.h", "edited");
  EXPECT_THAT(undo().error().message, HasSubstr("later edits to shims/deep/c.h"));
  EXPECT_EQ(host.contents("/p/a.cu"), "new a");
}

TEST_F(Apply, UndoKeepsAFileThatTookThePlaceOfADirectory) {
  required(apply_plan(host, plan));
  required(host.remove_tree("/p/shims"));
  host.add_file("/p/shims", "mine");
  required(undo());
  EXPECT_EQ(host.contents("/p/shims"), "mine");
}

TEST_F(Apply, RoundsThatExtendAnEntryAreOneUndo) {
  const JournalId first = required(apply_plan(host, plan));
  required(apply_plan(host, {.root = "/p", .changes = {{"a.cu", "new a", "newer a"}}}, first));
  required(undo());
  expect_original();
}

TEST_F(Apply, UndoStaysInsideItsDirectory) {
  host.add_file("/q/other");
  required(apply_plan(host, plan));
  EXPECT_EQ(required(undo("/q")), std::nullopt);
  EXPECT_TRUE(required(undo_last_change(host, {"/q", "/p"}, true)));
  EXPECT_EQ(host.contents("/p/a.cu"), "new a");
}

TEST_F(Apply, NothingChangesWithoutAJournal) {
  host.read_only = {"/home"};
  EXPECT_THAT(apply_plan(host, plan).error().message, HasSubstr("CUREADY_HOME"));
  expect_original();
}

TEST_F(Apply, AJournalOfVersion1IsStillUndone) {
  const std::string entry = "/home/tester/.local/state/cuready/undo/1";
  host.add_file(entry + "/journal.toml",
                read_text(source_path("tests/apply/fixtures/journal-1.toml")));
  host.add_file(entry + "/old/0", "old a");
  host.add_file(entry + "/old/1", "old b");
  host.add_file("/p/a.cu", "new a");
  host.add_file("/p/shims/deep/c.h", "new c");
  required(host.remove("/p/" + odd_name));
  required(undo());
  expect_original();
}

}  // namespace
}  // namespace cuready::test
