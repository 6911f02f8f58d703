#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/locations.hpp"
#include "support/sandbox.hpp"

namespace cuready {
namespace {

using testing::HasSubstr;

TEST(ExplainCommand, NamesTheCauseAndItsLine) {
  const test::Sandbox sandbox;
  sandbox.write("build log.txt", "make all\nnvcc fatal : Unsupported gpu architecture 'sm_89'\n");
  const Outcome outcome = sandbox.cuready({"explain", "build log.txt", "--log-only", "--json"});
  EXPECT_EQ(outcome.status, 1);
  const auto report = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(report["findings"][0]["id"], "arch-too-new-for-toolkit");
  EXPECT_EQ(report["line"], 2);
}

TEST(ExplainCommand, ReadsAPipeAndPassesAFailureThatIsNotAboutCuda) {
  const test::Sandbox sandbox;
  const Outcome outcome = sandbox.run(
      {"sh", "-c", R"(echo "KeyError: 'x'" | "$0" explain)", test::built_path("cuready")});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("No known CUDA cause"));
  EXPECT_THAT(outcome.out, HasSubstr("line 1: KeyError: 'x'"));
}

TEST(ExplainCommand, AMissingLogOrAFolderIsUnreadableInput) {
  const test::Sandbox sandbox;
  for (const char* path : {"absent.log", "."}) {
    EXPECT_EQ(sandbox.cuready({"explain", path}).status, 2) << path;
  }
}

}  // namespace
}  // namespace cuready
