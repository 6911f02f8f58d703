#include "commands/profile/report/report.hpp"

#include <gmock/gmock.h>

#include "commands/profile/report/trace.hpp"
#include "observe/captured.hpp"
#include "util/regex.hpp"

namespace cuready {
namespace {

Profile healthy_profile() {
  ProcessProfile process = test::captured_process("healthy");
  process.spans = read_process_spans(test::measure_fixture("healthy.spans"));
  return combine_processes({process}, {.wall = std::chrono::seconds(1)});
}

TEST(ProfileReport, ShowsTheSplitTheUtilisationAndTheKernels) {
  const std::string text = render_profile(healthy_profile(), {});
  EXPECT_TRUE(Regex(R"(^  kernels +200 ms +20.0%  ######$)").search(text)) << text;
  EXPECT_TRUE(Regex(R"(^GPU utilisation: 2\d.\d% of the wall time)").search(text));
  EXPECT_TRUE(Regex(R"(^spin<20> +10 +200 ms +100.0% +20.0 ms +20.0 ms +4 +64$)").search(text));
  EXPECT_TRUE(Regex(R"(^host to device +1 .* 64.0 MiB .* GB/s +64.0 MiB$)").search(text));
}

TEST(ProfileReport, ThePartsOfTheWallTimeAddUp) {
  Json time = profile_fields(healthy_profile())["time"];
  const auto wall = time["wall_ns"].get<std::int64_t>();
  time.erase("wall_ns");
  std::int64_t sum = 0;
  for (const Json& part : time) {
    sum += part.get<std::int64_t>();
  }
  EXPECT_EQ(sum, wall);
}

TEST(ProfileReport, ALongTableEndsInOneRowForTheRest) {
  Profile profile = healthy_profile();
  profile.kernels.assign(100, {.name = "k()", .count = 2, .total = Nanoseconds(10)});
  EXPECT_TRUE(Regex(R"(^85 others .* 170 +850 ns$)").search(render_profile(profile, {})));
  EXPECT_EQ(profile_fields(profile)["kernels"].size(), 100U);
}

TEST(ProfileReport, AProcessThatCouldNotBeMeasuredIsNotShownAsIdle) {
  const Profile profile =
      combine_processes({{.problem = "no CUPTI"}}, {.wall = std::chrono::seconds(1)});
  EXPECT_EQ(render_profile(profile, {}), "Wall time  1.00 s\n");
}

TEST(ProfileReport, TheTraceJoinsEachCallToItsWork) {
  Profile profile = healthy_profile();
  profile.processes[0].program = "/bin/a \"b\"\\\xff";
  const Json trace = Json::parse(render_trace(profile));
  std::map<std::string, int> phases;
  double kernel_microseconds = 0;
  for (const Json& event : trace["traceEvents"]) {
    ++phases[event["ph"]];
    if (event["name"] == "spin<20>") {
      kernel_microseconds += event["dur"].get<double>();
      EXPECT_LT(event["ts"].get<double>(), 1e6);
    }
  }
  EXPECT_NEAR(kernel_microseconds, 200'000, 100);
  // Eleven kernels, two copies and a fill.
  EXPECT_EQ(phases["s"], 14);
  EXPECT_EQ(phases["f"], 14);
  EXPECT_TRUE(Json::parse(render_trace({}))["traceEvents"].empty());
}

}  // namespace
}  // namespace cuready
