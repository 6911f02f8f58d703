#include "build/explain_log.hpp"

#include <gmock/gmock.h>

#include "support/memory_host.hpp"
#include "support/required.hpp"

namespace cuready {
namespace {

Finding root_cause_on(const HostReader& host, std::string log) {
  StringStream stream(std::move(log));
  return explain_scan(test::required(scan_log(stream)), host).findings.at(0);
}

TEST(ExplainLog, LeavesTheMachineAloneUnlessARuleNeedsIt) {
  const test::MemoryHost host;
  EXPECT_EQ(root_cause_on(host, "error: texture is not a template").id,
            "texture-references-removed");
  EXPECT_EQ(host.rounds(), 0);
  EXPECT_EQ(root_cause_on(host, "cudaErrorInsufficientDriver").id, "no-driver-present");
}

TEST(ExplainLog, FindsAMissingLibraryInsideAWheel) {
  test::MemoryHost host;
  const std::string log = "libcublas.so.12: cannot open shared object file";
  EXPECT_EQ(root_cause_on(host, log).id, "cuda-soname-other-version");

  host.machine.environment["VIRTUAL_ENV"] = "/env";
  host.add_file("/env/lib/python3.12/site-packages/nvidia/cublas/lib/libcublas.so.12");
  const Finding finding = root_cause_on(host, log);
  EXPECT_EQ(finding.id, "cuda-library-not-on-loader-path");
  EXPECT_THAT(finding.summary, testing::HasSubstr("site-packages/nvidia/cublas/lib"));
}

TEST(ExplainLog, SaysHowToReadACompressedLog) {
  StringStream stream("\x1F\x8B\x08 and so on");
  const auto scan = scan_log(stream);
  ASSERT_FALSE(scan);
  EXPECT_THAT(scan.error().message, testing::HasSubstr("zcat"));
}

}  // namespace
}  // namespace cuready
