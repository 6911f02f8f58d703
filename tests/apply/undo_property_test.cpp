#include <gmock/gmock.h>

#include <array>
#include <map>
#include <random>

#include "apply/apply.hpp"
#include "apply/history.hpp"
#include "apply/undo.hpp"
#include "support/memory_host.hpp"
#include "support/required.hpp"

namespace cuready::test {
namespace {

/// Each file's bytes and whether it is executable.
using TreeState = std::map<std::string, std::pair<std::string, bool>>;

TreeState state_of_tree(const MemoryHost& host) {
  TreeState state;
  for (const FileInfo& file : required(host.ask(ListTree{.root = "/p"}))) {
    state[file.path] = {required(host.contents(file.path)), file.executable};
  }
  return state;
}

/// Creates, replaces or deletes some of a few files. Few contents make states come round again.
Plan random_plan(const MemoryHost& host, std::mt19937& random) {
  constexpr std::array names = {"a", "d/b", "d/e/c", "100%41 \"\xD6\xD0\n", "f/ 'g"};
  const auto contents = std::to_array<std::optional<std::string>>(
      {std::nullopt, "", "absent", std::string("\0\xFF\r\n", 4)});
  Plan plan{.summary = "random", .root = "/p"};
  for (const std::string name : names) {
    const FileChange change{name, host.contents("/p/" + name),
                            contents.at(random() % contents.size()), name == "d/b"};
    if (change.before != change.after && random() % 3 != 0) {
      plan.changes.push_back(change);
    }
  }
  return plan;
}

TEST(UndoProperty, AnyChangesAreTakenBackOneByOne) {
  std::mt19937 random(4);  // NOLINT(bugprone-random-generator-seed)
  for (int trial = 0; trial < 40; ++trial) {
    MemoryHost host;
    required(host.make_directories("/p"));
    std::vector<TreeState> history;
    Transaction transaction(host, "random", "/p", ChangeKind::other);
    for (int step = 0; step < 5; ++step) {
      const Plan plan = random_plan(host, random);
      if (plan.changes.empty()) {
        continue;
      }
      if (history.empty() || random() % 3 != 0) {
        required(transaction.finish());
        history.push_back(state_of_tree(host));
      }
      required(transaction.apply(plan.changes));
    }
    for (; !history.empty(); history.pop_back()) {
      const JournalEntry entry = read_history(host).entries.at(0);
      // The steps of a change may cancel out, and undo then leaves its entry.
      if (required(undo_entry(host, entry, {})).plan.changes.empty()) {
        required(remove_entry(host, entry.directory));
      }
      ASSERT_EQ(state_of_tree(host), history.back()) << "trial " << trial;
    }
    EXPECT_THAT(required(host.ask(ListTree{.root = "/p"})), testing::IsEmpty());
  }
}

}  // namespace
}  // namespace cuready::test
