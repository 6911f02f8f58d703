#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/sandbox.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

using testing::HasSubstr;

TEST(Bench, MeasuresTheCpuSortsWithNoGpuAndSkipsWhatWouldTakeMinutes) {
  test::Sandbox sandbox;
  sandbox.environment["CUDA_VISIBLE_DEVICES"] = "";
  const Outcome outcome = sandbox.cuready({"bench", "--sizes", "5e5,300,3e3", "--json", "--csv",
                                           "new/figures.csv", "--plot", "a plot.svg"});
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  const auto report = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(report["findings"][0]["id"], "bench-cpu-only");
  EXPECT_TRUE(report["gpu"].is_null());
  const auto& suite = report["suites"][0];
  ASSERT_EQ(suite["results"].size(), 6U);
  EXPECT_EQ(suite["results"][2]["status"], "too_slow");
  EXPECT_TRUE(suite["results"][2]["median_ns"].is_null());
  EXPECT_EQ(suite["results"][5]["status"], "verified");
  EXPECT_GT(suite["exponents"]["serial_odd_even"], suite["exponents"]["std_sort"]);
  const std::string csv = sandbox.read("new/figures.csv");
  EXPECT_EQ(split_lines(csv).size(), 7U);
  EXPECT_THAT(sandbox.read("a plot.svg"), HasSubstr("std::sort at 500,000"));
}

TEST(Bench, RefusesBadUsageBeforeAnyWork) {
  const test::Sandbox sandbox;
  sandbox.write("file", "");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"bench", "--sizes", "1e3,many"}, "'many' is not a number of keys"},
      {{"bench", "--suite", "columns"}, "'columns' is not curves, rows, segments or all"},
      {{"bench", "--plot", "."}, "is a directory"},
      {{"bench", "--csv", "file/under/it.csv"}, "is not a directory"},
      {{"profile"}, "name a program after --"},
      {{"profile", "--trace", ".", "--", "true"}, "is a directory"}};
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = sandbox.cuready(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_THAT(outcome.err, testing::Not(HasSubstr("Compiling")));
  }
}

}  // namespace
}  // namespace cuready
