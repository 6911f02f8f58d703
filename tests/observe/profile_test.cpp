#include "observe/analysis/profile.hpp"

#include <gmock/gmock.h>

#include "observe/analysis/profile_findings.hpp"
#include "observe/captured.hpp"

namespace cuready {
namespace {

using namespace std::chrono_literals;

double in_milliseconds(Nanoseconds time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

std::vector<std::string> finding_ids_of(ProcessProfile process) {
  std::vector<std::string> ids;
  for (const Finding& finding : findings_of(combine_processes({std::move(process)}, {}))) {
    ids.push_back(finding.id);
  }
  return ids;
}

ProcessProfile process_between(Nanoseconds started, Nanoseconds saved, Nanoseconds kernels) {
  return {
      .is_complete = true,
      .started = started,
      .saved = saved,
      .busy = {.kernels = kernels},
      .kernels = {
          {.name = "k()", .count = 1, .total = kernels, .shortest = kernels, .longest = kernels}}};
}

TEST(Profile, FindsTheKnownTimesOfAHealthyProgram) {
  const ProcessProfile process = test::captured_process("healthy");
  const Profile profile = combine_processes({process}, {.wall = process.saved - process.started});
  EXPECT_NEAR(in_milliseconds(profile.busy.kernels), 200, 0.1);
  EXPECT_NEAR(in_milliseconds(profile.cpu()), 300, 10);
  EXPECT_EQ(profile.kernels.at(0).name, "void spin<20>()");
  EXPECT_EQ(profile.kernels.at(0).count, 10U);
  EXPECT_EQ(format_extent(profile.kernels.at(0).shape.block), "64");
  EXPECT_EQ(profile.copies.at(0).bytes, 64U << 20U);
  EXPECT_TRUE(findings_of(profile).empty());
}

TEST(Profile, KernelsSideBySideCountOnceInTheWallTime) {
  const ProcessProfile process = test::captured_process("overlap");
  EXPECT_NEAR(in_milliseconds(process.kernels.at(0).total), 200, 1);
  EXPECT_NEAR(in_milliseconds(process.busy.kernels), 100, 5);
}

TEST(Profile, AddsProcessesInTurnAndFollowsTheBusiestOfThoseSideBySide) {
  const Profile profile = combine_processes(
      {process_between(20s, 30s, 1s), process_between(0s, 10s, 6s), process_between(1s, 9s, 7s)},
      {.wall = 30s});
  EXPECT_EQ(profile.busy.kernels, 8s);
  EXPECT_EQ(profile.cpu(), 22s);
  EXPECT_TRUE(profile.has_concurrent_processes);
  ASSERT_EQ(profile.kernels.size(), 1U);
  EXPECT_EQ(profile.kernels[0].total, 14s);
  EXPECT_EQ(profile.kernels[0].shortest, 1s);
  EXPECT_EQ(profile.kernels[0].longest, 7s);
}

TEST(Profile, WhatAScriptDoesAfterItsCudaProgramIsNotShutdown) {
  ProcessProfile process = process_between(0s, 10s, 1s);
  const CommandTimes command{.wall = 12s, .ended = 12s, .starter = "/bin/cuready"};
  process.parent = "/bin/cuready";
  EXPECT_EQ(combine_processes({process}, command).shutdown, 2s);
  process.parent = "/bin/sh";
  EXPECT_EQ(combine_processes({process}, command).shutdown, 0s);
}

TEST(Profile, SaysWhatIsMissing) {
  using testing::ElementsAre;
  EXPECT_THAT(finding_ids_of(test::captured_process("unfinished")),
              ElementsAre("gpu-work-unfinished"));
  EXPECT_THAT(finding_ids_of(test::captured_process("fault")),
              ElementsAre("illegal-memory-access"));
  EXPECT_THAT(finding_ids_of(test::captured_process("killed")),
              ElementsAre("invalid-launch-configuration", "profile-incomplete"));
  EXPECT_THAT(finding_ids_of({.is_complete = true, .dropped = 5}),
              ElementsAre("profile-incomplete"));
  EXPECT_THAT(finding_ids_of({.problem = "cuptiSubscribe: error 39"}),
              ElementsAre("profiler-cannot-attach"));
}

TEST(Profile, OwnsUpToItsCostOnAProgramOfManyShortCalls) {
  EXPECT_THAT(finding_ids_of(test::captured_process("many_rejected")),
              testing::Contains("profile-overhead"));
}

TEST(Profile, RefusesAFileOfAnotherFormat) {
  EXPECT_FALSE(read_process_totals(""));
  EXPECT_FALSE(read_process_totals("process\tversion=2\n"));
}

TEST(ProfileReader, RefusesTimesWhoseSumWouldOverflow) {
  const std::string healthy = test::measure_fixture("healthy.totals");
  EXPECT_FALSE(read_process_totals(healthy + "kernel\tname=k\ttotal=4000000000000000000\n"));
  const auto wrapped = read_process_totals(healthy + "call\tname=c\ttotal=18446744073709551615\n");
  EXPECT_EQ(test::required(wrapped).calls.back().total, 0ns);
}

}  // namespace
}  // namespace cuready
