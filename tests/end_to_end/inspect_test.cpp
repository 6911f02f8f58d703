#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/locations.hpp"
#include "support/sandbox.hpp"
#include "util/text.hpp"

namespace cuready::test {
namespace {

using testing::HasSubstr;

std::string inspect_fixture(const std::string& name) {
  return source_path("tests/binaries/fixtures/" + name);
}

TEST(InspectCommand, ReportsContentsAndVerdictAsJson) {
  const Outcome outcome = Sandbox().cuready(
      {"inspect", inspect_fixture("cuda13.o"), "--gpu", "H100", "--driver", "580", "--json"});
  const auto report = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(report["verdict"], "works");
  EXPECT_EQ(report["cuda"], "13.0");
  EXPECT_EQ(report["machine_code"].dump(), R"(["sm_86"])");
  EXPECT_EQ(report["ptx"].dump(), R"([{"arch":"compute_86","isa":"9.0"}])");
  EXPECT_EQ(report["gpus"][0]["runs_from"], "compute_86");
}

TEST(InspectCommand, FailsForAGpuThatAWheelLacks) {
  const Outcome outcome =
      Sandbox().cuready({"inspect", inspect_fixture("package.whl"), "--gpu", "2080ti"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("[no-kernel-image]"));
  EXPECT_THAT(outcome.out, HasSubstr("Verdict: fails on"));
}

TEST(InspectCommand, FindsALibraryAsTheLoaderWould) {
  if (local_host().facts().cpu != "x86_64") {
    GTEST_SKIP() << "the fixture is for x86-64";
  }
  Sandbox sandbox;
  sandbox.write("lib/libcudart.so.13", read_text(inspect_fixture("cuda13_zstd.so")));
  sandbox.environment["LD_LIBRARY_PATH"] = sandbox.path("lib");
  EXPECT_THAT(sandbox.cuready({"inspect", inspect_fixture("cuda13_zstd.so")}).out,
              HasSubstr(sandbox.path("lib/libcudart.so.13") + " (LD_LIBRARY_PATH)"));
}

TEST(InspectCommand, KeepsAFilesControlCharactersOffTheTerminal) {
  const Sandbox sandbox;
  sandbox.write("lib.a",
                replace_all(read_text(inspect_fixture("static.a")), "zstd.o/", "\x1b[2J.o/"));
  const Outcome outcome = sandbox.cuready({"inspect", "lib.a", "--gpu", "sm_86"});
  EXPECT_THAT(outcome.out, HasSubstr("\xEF\xBF\xBD[2J.o"));
}

TEST(InspectCommand, BadInputIsStatusTwo) {
  const Sandbox sandbox;
  sandbox.write("cut.whl", read_text(inspect_fixture("package.whl")).substr(0, 2000));
  const Outcome cut = sandbox.cuready({"inspect", "cut.whl"});
  EXPECT_EQ(cut.status, 2);
  EXPECT_THAT(cut.err, HasSubstr("cannot inspect cut.whl: it is truncated"));
  EXPECT_EQ(sandbox.cuready({"inspect", "absent"}).status, 2);
  EXPECT_EQ(sandbox.cuready({"inspect", "."}).status, 2);
  EXPECT_EQ(sandbox.cuready({"inspect", inspect_fixture("cuda13.o"), "--gpu", "banana"}).status, 2);
}

}  // namespace
}  // namespace cuready::test
