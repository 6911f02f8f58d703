#include "observe/analysis/failed_calls.hpp"

#include <gmock/gmock.h>

#include "observe/analysis/launch_faults.hpp"
#include "observe/captured.hpp"

namespace cuready {
namespace {

using testing::Contains;
using testing::ElementsAre;

std::vector<Finding> explain_captured(const std::string& way) {
  return explain_failed_calls(test::captured_process(way).failures);
}

std::vector<std::string> ids_and_summaries(const std::vector<Finding>& findings) {
  std::vector<std::string> lines;
  for (const Finding& finding : findings) {
    lines.push_back(finding.id + ": " + finding.summary);
  }
  return lines;
}

TEST(FailedCalls, TheClassicSortsLaunchesAreAnError) {
  const auto findings = explain_captured("rejected");
  EXPECT_THAT(ids_and_summaries(findings),
              ElementsAre("invalid-launch-configuration: 100 launches of k were rejected: 2,000 "
                          "threads a block, and the limit is 1,024"));
  EXPECT_EQ(findings.at(0).severity, Severity::error);
}

TEST(FailedCalls, AnErrorThatTheProgramFetchedIsAWarning) {
  const Finding finding = explain_captured("checked").at(0);
  EXPECT_EQ(finding.severity, Severity::warning);
  EXPECT_THAT(finding.evidence, Contains("the program fetched the error"));
}

TEST(FailedCalls, EachLimitIsToldInTheLaunchsOwnNumbers) {
  const std::string of_k = ": 1 launch of k was rejected: ";
  EXPECT_THAT(
      ids_and_summaries(explain_captured("limits")),
      ElementsAre(
          "invalid-launch-configuration" + of_k + "0 blocks, and a grid needs at least 1",
          "invalid-launch-configuration" + of_k +
              "70,000 blocks in the grid's y, and the limit is 65,535",
          "invalid-launch-configuration" + of_k + "128 threads in a block's z, and the limit is 64",
          "launch-shared-memory-exceeded" + of_k +
              "100,000 bytes of shared memory a block, and the limit is 49,152 until the program "
              "raises it, to at most 232,448",
          "launch-shared-memory-exceeded" + of_k +
              "1,000,000 bytes of shared memory a block, and the limit is 232,448",
          "launch-bounds-exceeded: 1 launch of bounded was rejected: 256 threads a block, and its "
          "__launch_bounds__ allow 128",
          "too-many-launch-resources: 1 launch of hungry was rejected: 1,024 threads of 128 "
          "registers each, and a block's 65,536 registers allow 512 threads",
          "gpu-out-of-memory: 1 call to cudaMalloc failed with cudaErrorMemoryAllocation: 1.0 TiB, "
          "and the GPU has 79.2 GiB in all",
          "cuda-call-failed: 1 call to cudaMemcpy failed with cudaErrorInvalidValue: 64 B"));
}

TEST(FailedCalls, AMillionDifferentShapesAreOneFinding) {
  const auto findings = explain_captured("many_rejected");
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].summary,
            "1,000,000 launches of k were rejected: 1,025 to 1,040 threads a block, and the limit "
            "is 1,024");
  EXPECT_THAT(findings[0].evidence,
              Contains("999,984 of them had yet other sizes, which were not kept"));
}

TEST(FailedCalls, ADeadKernelIsBlamedAndNotTheCallsAfterIt) {
  const auto findings = explain_captured("fault");
  EXPECT_THAT(ids_and_summaries(findings),
              ElementsAre("illegal-memory-access: A kernel used an illegal address"));
  EXPECT_THAT(
      findings.at(0).evidence,
      ElementsAre("cudaDeviceSynchronize was the first call to return cudaErrorIllegalAddress",
                  "the last kernel launched before it was k",
                  "6 later calls failed with the same error, and did nothing"));
  EXPECT_EQ(explain_captured("assert").at(0).id, "device-side-assert");
}

TEST(FailedCalls, CodeForAnotherGpuIsOneFinding) {
  EXPECT_THAT(ids_and_summaries(explain_captured("other_gpu")),
              ElementsAre("no-kernel-image: 2,000 launches of a kernel were rejected: no code for "
                          "this GPU, which is sm_90"));
}

TEST(FailedCalls, ProbesAndCallsDuringExitAreNoFailures) {
  const std::vector<FailedCalls> failures{
      {.function = "cuPointerGetAttribute", .code = 1, .error = "CUDA_ERROR_INVALID_VALUE"},
      {.function = "cudaFree", .code = 4, .error = "cudaErrorCudartUnloading"}};
  EXPECT_TRUE(explain_failed_calls(failures).empty());
}

TEST(FailedCalls, PinnedMemoryIsNotBlamedOnTheGpuAndANamelessCodeIsShown) {
  const std::vector<FailedCalls> failures{
      {.function = "cudaMallocHost", .code = 2, .error = "cudaErrorMemoryAllocation", .count = 1},
      {.function = "cudaFuture", .code = 4242, .count = 2}};
  EXPECT_THAT(
      ids_and_summaries(explain_failed_calls(failures)),
      ElementsAre(
          "cuda-call-failed: 1 call to cudaMallocHost failed with cudaErrorMemoryAllocation",
          "cuda-call-failed: 2 calls to cudaFuture failed with error 4242"));
}

TEST(LaunchFaults, ALaunchAtEveryLimitHasNone) {
  const LaunchLimits limits = test::captured_process("rejected").failures.at(0).limits;
  EXPECT_FALSE(find_launch_fault({{2'147'483'647, 65'535, 65'535}, {4, 4, 64}, 49'152}, limits));
  EXPECT_FALSE(find_launch_fault({{1, 1, 1}, {2000, 1, 1}, 0}, LaunchLimits{}));
}

TEST(LaunchFaults, NegativeSizesDoNotWrapIntoRange) {
  const LaunchLimits limits{
      .threads = 1024, .shared_bytes = 49'152, .kernel_static_shared_bytes = 8};
  constexpr std::uint64_t half = std::uint64_t{1} << 31U;
  EXPECT_TRUE(find_launch_fault({{1, 1, 1}, {half, half, 4}, 0}, limits));
  EXPECT_TRUE(find_launch_fault({{1, 1, 1}, {1, 1, 1}, UINT64_MAX}, limits));
}

}  // namespace
}  // namespace cuready
