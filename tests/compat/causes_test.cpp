#include "compat/causes.hpp"

#include <gmock/gmock.h>

#include "support/machine.hpp"
#include "util/lists.hpp"

namespace cuready::test {
namespace {

TEST(Causes, EachHasItsWordsAndReadsWellWithNoValues) {
  ASSERT_FALSE(all_cause_ids().empty());
  for (const std::string& id : all_cause_ids()) {
    EXPECT_NE(load_cause(id).title, "") << id;
    EXPECT_NE(load_cause(id).explanation, "") << id;
    EXPECT_THAT(words_of(make_finding(id)), testing::Not(testing::ContainsRegex("\\{[a-z_]+[!?}]")))
        << id;
  }
}

TEST(Causes, NoneAdvisesAPortAfterAPort) {
  for (const std::string& id : all_cause_ids()) {
    for (const Fix& fix : with_values(make_finding(id), {{"ported", "yes"}}).fixes) {
      EXPECT_NE(fix.command, "cuready port .") << id << R"( needs `unless = "ported"`)";
    }
  }
}

TEST(Causes, AValueStaysOneWordInACommand) {
  const Finding finding =
      make_finding("compiler-not-installed", {{"compiler", "a'; rm {x} $HOME"}});
  EXPECT_EQ(finding.summary, "The compiler a'; rm {x} $HOME is not installed");
  EXPECT_EQ(finding.fixes.at(0).command,
            R"(cuready toolchain install --compiler 'a'\''; rm {x} $HOME')");
}

TEST(Causes, AFixIsWrittenAgainForAProjectAndATarget) {
  const CauseValues subject = {{"project", "'my {on?}'"}, {"on", "--on nano"}};
  const auto command = [](const Finding& finding) { return finding.fixes.at(0).command; };
  const Finding textures = make_finding("texture-references-removed");
  EXPECT_EQ(command(textures), "cuready port .");
  EXPECT_EQ(command(with_values(textures, subject)), "cuready port 'my {on?}'");

  const Finding missing = make_finding("compiler-not-installed", {{"compiler", "gcc-9"}});
  EXPECT_EQ(command(with_values(missing, subject)),
            "cuready toolchain install --on nano --compiler gcc-9");

  const Finding off_path = make_finding("nvcc-not-on-path", {{"bin_directory", "/opt/cuda/bin"}});
  EXPECT_EQ(with_values(off_path, {}), off_path);
  EXPECT_THAT(with_values(off_path, subject).fixes, testing::IsEmpty());
}

TEST(Causes, WhatWorksOnlyOnThisMachineIsNotOfferedForATarget) {
  const auto is_local = testing::ContainsRegex("cuready (exec|env|doctor .*--fix)");
  for (const std::string& id : all_cause_ids()) {
    for (const FixTemplate& fix : load_cause(id).fixes) {
      if (testing::Value(fix.commands, testing::Contains(is_local)) && !has(fix.unless, "on")) {
        EXPECT_THAT(fix.commands.front(), testing::HasSubstr("{on!}")) << id;
      }
    }
  }
  const Finding too_new = make_finding("gcc-too-new", {{"fitting_compiler", "g++ 12"}});
  EXPECT_EQ(too_new.fixes.at(0).command, "cuready exec -- make");
  EXPECT_EQ(with_values(too_new, {{"on", "--on nano"}}).fixes.at(0).command,
            "cuready build --on nano -- make");
}

TEST(Causes, ACommandThatChoosesAToolchainKeepsTheUsersChoice) {
  const auto chooses = testing::ContainsRegex("cuready (port|exec|env|check)");
  const auto keeps = testing::ContainsRegex("\\{given|--cuda .* --arch");
  for (const std::string& id : all_cause_ids()) {
    for (const FixTemplate& fix : load_cause(id).fixes) {
      EXPECT_THAT(fix.commands, testing::Each(testing::AnyOf(testing::Not(chooses), keeps))) << id;
    }
  }
}

TEST(Causes, NoCommandTakesTheCurrentDirectoryForTheProject) {
  for (const std::string& id : all_cause_ids()) {
    for (const FixTemplate& fix : load_cause(id).fixes) {
      EXPECT_THAT(fix.commands,
                  testing::Each(testing::Not(testing::ContainsRegex("cuready [a-z]+ \\.( |$)"))))
          << id << ": write {project?.}";
    }
  }
}

}  // namespace
}  // namespace cuready::test
