#include "apply/apply.hpp"

#include <gmock/gmock.h>

#include "apply/earlier_tree.hpp"
#include "apply/history.hpp"
#include "apply/roll_back.hpp"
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

  /// Takes back the last change at /p. The plan has no changes if there is none.
  Result<Undone> undo(UndoOptions options = {}) {
    const auto entries = changes_at(host, read_history(host), "/p");
    return entries.empty() ? Undone() : undo_entry(host, entries.front(), options);
  }

  void step(Transaction& transaction, const std::string& after) {
    required(transaction.apply(std::array{FileChange{"a.cu", host.contents("/p/a.cu"), after}}));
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
  EXPECT_EQ(required(undo()).plan.summary, "port");
  expect_original();
  EXPECT_TRUE(read_history(host).entries.empty());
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
    required(host.remove_tree(journal_folder(host.facts())));
  }
  EXPECT_GE(writes, 5);
}

TEST_F(Apply, AnInterruptedUndoCanBeRunAgain) {
  required(apply_plan(host, plan));
  host.writes_left = 2;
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

TEST_F(Apply, TheStepsOfATransactionAreOneUndo) {
  Transaction transaction(host, "port", "/p", ChangeKind::port);
  required(transaction.apply(plan.changes));
  step(transaction, "newer a");
  required(undo());
  expect_original();
}

TEST_F(Apply, OnlyAnUnfinishedChangeIsJoined) {
  for (const char* bytes : {"1", "2", "3"}) {
    Transaction transaction(host, "port", "/p", ChangeKind::port);
    step(transaction, bytes);
    required(*bytes == '1' ? Result<void>() : transaction.finish());
  }
  required(undo());
  EXPECT_EQ(host.contents("/p/a.cu"), "2");
  required(undo());
  expect_original();
}

TEST_F(Apply, AnEditBetweenTwoStepsSurvivesTheUndo) {
  host.add_file("/p/a.cu", "old\nsame\n");
  Transaction transaction(host, "port", "/p", ChangeKind::port);
  step(transaction, "new\nsame\n");
  host.add_file("/p/a.cu", "new\nsame\nmine\n");
  step(transaction, "newer\nsame\nmine\n");
  required(undo());
  EXPECT_EQ(host.contents("/p/a.cu"), "old\nsame\nmine\n");
}

TEST_F(Apply, AnEditToTheSameLineBetweenTwoStepsIsKeptBeside) {
  Transaction transaction(host, "port", "/p", ChangeKind::port);
  step(transaction, "new a");
  host.add_file("/p/a.cu", "my a");
  step(transaction, "my newer a");
  EXPECT_THAT(required(undo()).kept, testing::ElementsAre("/p/a.cu.kept"));
  EXPECT_EQ(host.contents("/p/a.cu.kept"), "my a");
  expect_original();
}

TEST_F(Apply, KeepEditsMergesWhatItCanAndKeepsTheRest) {
  host.add_file("/p/a.cu", "old\nsame\n");
  plan.changes[0] = {"a.cu", "old\nsame\n", "new\nsame\n"};
  required(apply_plan(host, plan));
  host.add_file("/p/a.cu", "new\nsame\nmine\n");
  host.add_file("/p/shims/deep/c.h", "my c");
  required(undo({.keep_edits = true}));
  EXPECT_EQ(host.contents("/p/a.cu"), "old\nsame\nmine\n");
  EXPECT_EQ(host.contents("/p/shims/deep/c.h"), std::nullopt);
  EXPECT_EQ(host.contents("/p/shims/deep/c.h.kept"), "my c");
}

TEST_F(Apply, AnUndoThatRestoresNothingKeepsItsEntry) {
  plan.changes.resize(1);
  required(apply_plan(host, plan));
  host.add_file("/p/a.cu", "old a");
  EXPECT_TRUE(required(undo()).plan.changes.empty());
  host.add_file("/p/a.cu", "new a");
  required(undo());
  expect_original();
}

TEST_F(Apply, AMovedProjectIsFollowedUnlessTwoCouldBeIt) {
  host.add_file("/q/a.cu", "other a");
  plan.changes.resize(1);
  required(apply_plan(host, plan));
  required(apply_plan(host, {.root = "/q", .changes = {{"a.cu", "other a", "new a"}}}));
  required(host.rename("/p", "/moved"));
  EXPECT_EQ(changes_at(host, read_history(host), "/moved").at(0).summary, "port");
  required(host.remove_tree("/q"));
  EXPECT_TRUE(changes_at(host, read_history(host), "/moved").empty());
}

TEST_F(Apply, ARecordCutAnywhereIsDamagedAndNotHalfAChange) {
  const std::string record = required(apply_plan(host, plan)).directory + "/journal.toml";
  const std::string text = required(host.contents(record));
  for (std::size_t size = 0; size < text.rfind("states"); size += 7) {
    host.add_file(record, text.substr(0, size));
    EXPECT_EQ(read_history(host).damaged.size(), 1U) << size;
  }
}

TEST_F(Apply, ARoundThatWasCutShortIsRolledBack) {
  host.writes_left = 4;
  ASSERT_FALSE(Transaction(host, "port", "/p", ChangeKind::port).apply(plan.changes));
  ASSERT_EQ(host.contents("/p/a.cu"), "new a");
  host.writes_left.reset();
  required(roll_back_interrupted_round(host, "/p"));
  EXPECT_EQ(host.contents("/p/a.cu"), "old a");
  EXPECT_EQ(host.contents("/p/" + odd_name), "old b");
}

TEST_F(Apply, TheTreeBeforeAllPortsHasNoLaterEdit) {
  host.add_file("/p/a.cu", "old\nsame\n");
  EXPECT_FALSE(required(tree_before_port(host, "/p")));
  for (const char* bytes : {"new\nsame\n", "newer\nsame\n"}) {
    Transaction transaction(host, "port", "/p", ChangeKind::port);
    step(transaction, bytes);
    required(transaction.finish());
  }
  required(apply_plan(host, {.root = "/p", .changes = {{"cuready.toml", std::nullopt, "pin"}}}));
  host.add_file("/p/a.cu", "newer\nsame\nmine\n");
  const EarlierTree tree = required(required(tree_before_port(host, "/p")));
  ASSERT_EQ(tree.changes.size(), 1U);
  EXPECT_EQ(tree.changes[0].after, "old\nsame\n");
  EXPECT_EQ(host.contents("/p/a.cu"), "newer\nsame\nmine\n");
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
