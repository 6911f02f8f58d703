#include <gmock/gmock.h>

#include "verification/analysis/run_faults.hpp"
#include "verification/analysis/sanitizer_log.hpp"

namespace cuready::verification {
namespace {

using namespace std::chrono_literals;

RunRecord run_with(ProcessProfile process) {
  process.kernels = {{.name = "k", .count = 1}};
  return {.command = {"./app"}, .profile = combine_processes({std::move(process)}, {})};
}

TEST(RunFaults, AFailedCallIsAnErrorUnlessFetchedOrInherited) {
  FailedCalls failed{
      .function = "cudaMemset", .code = 1, .error = "cudaErrorInvalidValue", .count = 1};
  const RunRecord unnoticed = run_with({.is_complete = true, .failures = {failed}});
  EXPECT_TRUE(has_error(faults_of(unnoticed, 1s)));
  EXPECT_FALSE(has_error(faults_of(unnoticed, 1s, &unnoticed)));
  failed.was_read = true;
  EXPECT_FALSE(has_error(faults_of(run_with({.is_complete = true, .failures = {failed}}), 1s)));
}

TEST(RunFaults, UsingAHandleThatIsGoneFailsIfTheReferenceDoesNot) {
  const RunRecord clean = run_with({.is_complete = true});
  const auto fetching = [](const char* error) {
    return run_with(
        {.is_complete = true,
         .failures = {
             {.function = "cudaCall", .code = 400, .error = error, .count = 1, .was_read = true}}});
  };
  EXPECT_TRUE(has_error(faults_of(fetching("cudaErrorInvalidResourceHandle"), 1s, &clean)));
  EXPECT_FALSE(has_error(faults_of(fetching("cudaErrorUnsupportedLimit"), 1s, &clean)));
}

TEST(RunFaults, OnlyAKernelThatIsStuckIsBlamedForTheDeadline) {
  RunRecord run = run_with({.is_complete = true,
                            .saved = 10s,
                            .unfinished_kernel = "spin(int*)",
                            .last_launched = "next()",
                            .last_launch = 1s});
  run.ending = RunEnding::timed_out;
  EXPECT_THAT(faults_of(run, 10s).at(0).summary, testing::HasSubstr("kernel spin had not ended"));
  run.profile.processes[0].unfinished_kernel.clear();
  EXPECT_EQ(faults_of(run, 10s).at(0).id, "program-timed-out");
  run.profile.processes[0].launches = 2;
  EXPECT_THAT(faults_of(run, 10s).at(0).summary, testing::HasSubstr("kernel next had not ended"));
  run.profile.processes[0].last_launch = 9900ms;
  EXPECT_EQ(faults_of(run, 10s).at(0).id, "program-timed-out");
}

TEST(SanitizerLog, TellsTheKindsOfFaultApart) {
  const SanitizerLog log = read_sanitizer_log(R"(========= COMPUTE-SANITIZER
========= Invalid __global__ write of size 4 bytes
=========     at squares(float *)+0xc0
=========
========= Warning: Race reported between Write access at k(float *)+0x70
=========     and Read access at k(float *)+0xb0 [128 hazards]
=========
========= Error: Race reported between Write access at flag(int *)+0x70
=========     and Write access at flag(int *)+0x70 [4 hazards]
=========
========= Error: Race reported between Read access at k(float *)+0x10
=========     and Write access at k(float *)+0x20 [4 hazards]
========= ERROR SUMMARY: 3 errors
)");
  ASSERT_EQ(log.faults.size(), 3U);
  EXPECT_EQ(log.faults[0].kind, SanitizerFaultKind::memory);
  EXPECT_EQ(log.faults[1].kind, SanitizerFaultKind::race_in_warp);
  EXPECT_EQ(log.faults[2].kind, SanitizerFaultKind::race_between_warps);
  EXPECT_TRUE(log.is_complete);
}

TEST(SanitizerLog, ARefusalIsNoFaultOfTheProgram) {
  const SanitizerLog log = read_sanitizer_log(
      "========= Error: Device not supported. Please refer to the documentation\n"
      "========= ERROR SUMMARY: 1 error\n");
  EXPECT_TRUE(log.faults.empty());
  EXPECT_THAT(log.problem, testing::HasSubstr("not supported"));
}

}  // namespace
}  // namespace cuready::verification
