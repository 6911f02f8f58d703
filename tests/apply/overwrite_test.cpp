#include "apply/overwrite.hpp"

#include <gtest/gtest.h>

#include "apply/apply.hpp"
#include "apply/history.hpp"
#include "apply/undo.hpp"
#include "support/memory_host.hpp"
#include "support/required.hpp"

namespace cuready::test {
namespace {

TEST(Overwrite, ADeliveryReplacesOnlyItsOwnBytes) {
  MemoryHost host;
  EXPECT_FALSE(required(deliver_file(host, {.path = "/r.csv", .bytes = "1"})).other);
  EXPECT_FALSE(required(deliver_file(host, {"/r.csv", "2", false, state_of("1")})).other);
  for (const std::string kept : {"/r.csv.kept", "/r.csv.kept-2"}) {
    host.add_file("/r.csv", "mine in " + kept);
    EXPECT_EQ(required(deliver_file(host, {"/r.csv", "3", false, state_of("2")})).other, kept);
    EXPECT_EQ(host.contents(kept), "mine in " + kept);
    EXPECT_EQ(host.contents("/r.csv"), "3");
  }
}

TEST(Overwrite, ADeliveryBesideLeavesEveryEarlierFile) {
  MemoryHost host;
  host.add_file("/r.csv", "mine");
  host.add_file("/r.csv.new", "mine too");
  const Delivery delivery{.path = "/r.csv", .bytes = "1", .on_conflict = OnConflict::write_beside};
  EXPECT_EQ(required(deliver_file(host, delivery)).path, "/r.csv.new-2");
  EXPECT_EQ(required(deliver_file(host, delivery)).path, "/r.csv.new-2");
  EXPECT_EQ(host.contents("/r.csv"), "mine");
  EXPECT_EQ(host.contents("/r.csv.new"), "mine too");
}

TEST(Overwrite, AnOutputSavesWhatItReplaces) {
  MemoryHost host;
  EXPECT_FALSE(required(save_output(host, "/p/out.json", "first")).is_undoable);
  EXPECT_TRUE(required(save_output(host, "/p/out.json", "second")).is_undoable);
  required(undo_entry(host, read_history(host).entries.at(0), {}));
  EXPECT_EQ(host.contents("/p/out.json"), "first");

  host.read_only = {"/home"};
  EXPECT_EQ(required(save_output(host, "/p/out.json", "third")).earlier, "/p/out.json.kept");
  EXPECT_EQ(host.contents("/p/out.json.kept"), "first");
}

TEST(Overwrite, UndoKeepsTheResultThatReplacedAFile) {
  MemoryHost host;
  host.add_file("/p/r.csv", "input");
  required(Transaction(host, "fetch", "/p", ChangeKind::results)
               .apply(std::vector<FileChange>{{"r.csv", "input", "result"}}));
  required(undo_entry(host, read_history(host).entries.at(0), {}));
  EXPECT_EQ(host.contents("/p/r.csv"), "input");
  EXPECT_EQ(host.contents("/p/r.csv.kept"), "result");
}

}  // namespace
}  // namespace cuready::test
