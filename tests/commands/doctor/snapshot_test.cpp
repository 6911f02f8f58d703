#include "commands/doctor/analysis/snapshot.hpp"

#include <gmock/gmock.h>

#include "diagnosis/diagnose.hpp"
#include "support/locations.hpp"
#include "support/machine.hpp"
#include "support/required.hpp"
#include "support/sandbox.hpp"
#include "util/text.hpp"

namespace cuready::test {
namespace {

using testing::HasSubstr;

/// Saved on a real machine with an H100, in version 1 of the format.
std::string h100_snapshot() {
  return read_text(source_path("tests/commands/doctor/fixtures/h100-snapshot-1.json"));
}

std::string rewritten(const std::string& snapshot) {
  return write_snapshot(required(read_snapshot(snapshot, "f")), {});
}

TEST(Snapshot, ARealHealthyMachineGetsNoWarning) {
  const Diagnosis diagnosis = diagnose(required(read_snapshot(h100_snapshot(), "f")), {});
  EXPECT_THAT(problems_in(findings_of(diagnosis)), testing::IsEmpty());
  EXPECT_THAT(required(diagnosis.choice.toolchain).archs, testing::ElementsAre(Arch{90}));
}

TEST(Snapshot, Version1OpensWhole) {
  const std::string stored = h100_snapshot();
  const std::string again = rewritten(stored);
  for (const std::string_view line : split_lines(stored)) {
    EXPECT_THAT(again, HasSubstr(std::string(line.substr(0, line.find_last_not_of(',') + 1))));
  }
}

TEST(Snapshot, ReadsAsPeoplePassItOn) {
  const std::string clean = h100_snapshot();
  std::string utf16 = "\xFF\xFE";
  for (const char c : replace_all(clean, "\n", "\r\n")) {
    utf16 += {c, '\0'};
  }
  for (const std::string& saved : {utf16, "\xEF\xBB\xBF" + clean, "```json\n" + clean + "```\n"}) {
    EXPECT_EQ(rewritten(saved), rewritten(clean));
  }
}

TEST(Snapshot, DamageIsNamed) {
  const std::string clean = h100_snapshot();
  for (const auto& [text, words] : std::vector<std::pair<std::string, const char*>>{
           {"", "not a snapshot"},
           {R"({"cuready_snapshot": "one"})", "no version"},
           {R"({"cuready_snapshot": )" + std::string(500'000, '[') + std::string(500'000, ']') +
                "}",
            "more than 64 levels"},
           {clean.substr(0, clean.size() / 2), "cut short"},
           {replace_all(clean, "\"cuready_snapshot\": 1", "\"cuready_snapshot\": 2"), "newer"},
           {replace_all(clean, "\"sm_90\"", "90"), "inventory.driver.devices.arch"},
           {replace_all(clean, "\"origins\"", "\"x\""), "inventory.toolkits.origins"}}) {
    EXPECT_THAT(read_snapshot(text, "f").error().message, HasSubstr(words));
  }
}

TEST(Snapshot, AUserNamedAfterAProductSpoilsNothing) {
  Inventory inventory;
  inventory.driver.nodes = {{.path = "/dev/nvidia-uvm"}};
  EXPECT_THAT(write_snapshot(inventory, {.user = "nvidia", .home = "/home/nvidia"}),
              HasSubstr("/dev/nvidia-uvm"));
}

}  // namespace
}  // namespace cuready::test
