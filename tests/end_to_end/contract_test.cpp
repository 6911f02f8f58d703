// What scripts rely on, whatever the command.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/sandbox.hpp"

namespace cuready::test {
namespace {

using testing::HasSubstr;

TEST(Contract, BadUsageExitsTwoWithOneJsonObject) {
  const Sandbox box;
  for (std::vector<std::string> arguments :
       std::vector<std::vector<std::string>>{{"check", "--arch", "banana"},
                                             {"check", "--cuda", "latest"},
                                             {"compat", "--gpu", "Voodoo 2"},
                                             {"compat", "--os", "plan9"},
                                             {"doctor", "--", "make"},
                                             {"frobnicate"}}) {
    const Outcome text = box.cuready(arguments);
    EXPECT_EQ(text.status, 2) << arguments.back();
    EXPECT_EQ(text.out, "");
    arguments.insert(arguments.begin() + 1, "--json");
    const auto report = nlohmann::json::parse(box.cuready(arguments).out);
    EXPECT_EQ(report["schema"], 1);
    EXPECT_EQ(report["findings"][0]["id"], "bad-usage");
  }
}

TEST(Contract, UnreadableInputExitsTwo) {
  const Sandbox box;
  EXPECT_EQ(box.cuready({"doctor", "no-such-directory"}).status, 2);
  EXPECT_EQ(box.cuready({"doctor", "--from", "no-such-file"}).status, 2);
  box.write("cuready.toml", "[toolchain]\ncuda = \"12.4\"\narhc = \"sm_75\"\n");
  const Outcome outcome = box.cuready({"doctor"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("cuready.toml:3: unknown key toolchain.arhc"));
}

TEST(Contract, OnlyAFailingVerdictExitsOne) {
  const Sandbox box;
  for (const auto& [cuda, verdict] :
       {std::pair("12.8", "works"), std::pair("12.4", "fails"), std::pair("99.0", "unknown")}) {
    const Outcome outcome =
        box.cuready({"compat", "--json", "--yes", "--cuda", cuda, "--compiler", "gcc-14"});
    EXPECT_EQ(nlohmann::json::parse(outcome.out)["verdict"], verdict);
    EXPECT_EQ(outcome.status, verdict == std::string("fails") ? 1 : 0);
  }
}

TEST(Contract, OutputIsPlainAsciiInAPipeUnderTheCLocale) {
  Sandbox box;
  box.environment["LC_ALL"] = "C";
  const Outcome outcome = box.cuready({"compat", "--cuda", "12.4", "--compiler", "gcc-14"});
  EXPECT_THAT(outcome.out, HasSubstr("x g++ 14 is too new for CUDA 12.4  [gcc-too-new]"));
  EXPECT_THAT(outcome.out, testing::Each(testing::AnyOf(
                               '\n', testing::AllOf(testing::Ge(' '), testing::Le('~')))));
}

}  // namespace
}  // namespace cuready::test
