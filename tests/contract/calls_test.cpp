// What each command has promised to scripts: its exit status, and the keys of its JSON with their
// types. A file of fixtures/calls/ is a session on the machine of fixtures/machine.sh:
//
//   $ cuready check --json     a shell command; if no promise follows, it need only succeed
//   exit 0                     its status
//   gpus[].name string         string, integer, number, boolean, array, object, or any
//   result = "pass"            a value that scripts compare
//
// Lines are added to those files, and never changed or removed.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "support/locations.hpp"
#include "support/required.hpp"
#include "support/sandbox.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::test {
namespace {

using Statements = std::set<std::string, std::less<>>;
using testing::ElementsAre;

/// Adds every line of the form above that is true of `value` and of what it holds.
void add_statements(const nlohmann::json& value, const std::string& key, Statements& statements) {
  statements.insert({key + " any", key + " " + value.type_name()});
  if (value.is_number_integer()) {
    statements.insert(key + " integer");
  }
  if (value.is_primitive()) {
    statements.insert(key + " = " + value.dump());
    return;
  }
  const std::string prefix = key.empty() ? "" : key + ".";
  for (const auto& item : value.items()) {
    add_statements(item.value(), value.is_array() ? key + "[]" : prefix + item.key(), statements);
  }
}

std::vector<std::string> broken_promises(const std::vector<std::string>& promises,
                                         const Outcome& outcome) {
  Statements statements{"exit " + std::to_string(outcome.shell_status())};
  if (nlohmann::json::accept(outcome.out)) {
    add_statements(nlohmann::json::parse(outcome.out), "", statements);
  }
  std::vector<std::string> broken = promises;
  std::erase_if(broken, [&](const std::string& promise) { return statements.contains(promise); });
  return broken;
}

struct Call {
  std::string command;
  std::vector<std::string> promises;
};

std::vector<Call> calls_in(std::string_view session) {
  std::vector<Call> calls;
  for (const std::string_view line : split_lines(session)) {
    if (line.starts_with("$ ")) {
      calls.push_back({.command = std::string(line.substr(2))});
    } else if (!line.empty()) {
      calls.at(calls.size() - 1).promises.emplace_back(line);
    }
  }
  return calls;
}

std::vector<std::string> session_names() {
  std::vector<std::string> names;
  const FindFiles sessions{source_path("tests/contract/fixtures/calls"), "*.txt"};
  for (const FileInfo& file : required(local_host().ask(sessions))) {
    names.push_back(replace_all(path::file_name(file.path), ".txt", ""));
  }
  return names;
}

class Session : public testing::TestWithParam<std::string> {};

TEST_P(Session, KeepsItsPromises) {
  Sandbox box;
  box.environment.insert({{"TESTS", source_path("tests")}, {"BUILT", built_path("")}});
  const std::string file = source_path("tests/contract/fixtures/calls/" + GetParam() + ".txt");
  for (Call& call : calls_in(read_text(file))) {
    if (call.promises.empty()) {
      call.promises = {"exit 0"};
    }
    const Outcome outcome =
        box.run({"sh", "-c", ". \"$TESTS/contract/fixtures/machine.sh\"\n" + call.command});
    EXPECT_THAT(broken_promises(call.promises, outcome), testing::IsEmpty())
        << "$ " << call.command << "\n"
        << outcome.err << outcome.out.substr(0, 2000);
  }
}

INSTANTIATE_TEST_SUITE_P(Frozen, Session, testing::ValuesIn(session_names()),
                         [](const auto& session) { return session.param; });

TEST(Promises, AllowAnAdditionAndNoOtherChange) {
  const std::vector<std::string> promises = {"exit 0", "a[].b integer", "c = \"pass\"", "d any"};
  const auto broken_by = [&](const char* json, int status = 0) {
    return broken_promises(promises, {.status = status, .out = json});
  };
  EXPECT_THAT(broken_by(R"({"a": [{"b": 1, "new": 2}], "c": "pass", "d": null})"), ElementsAre());
  EXPECT_THAT(broken_by(R"({"a": [{"b": 1.5}], "c": "PASS"})", 1), promises);
  EXPECT_EQ(broken_by("{} {}").size(), 3U);
}

}  // namespace
}  // namespace cuready::test
