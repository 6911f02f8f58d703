#include "commands/port/engine/register_report.hpp"

#include <gmock/gmock.h>

namespace cuready::port {
namespace {

constexpr std::string_view build_output = R"(nvcc -c a.cu
ptxas info    : 0 bytes gmem
ptxas info    : Compiling entry function '_Z5heavyPf' for 'sm_90'
ptxas info    : Function properties for _Z5heavyPf
    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 93 registers, used 1 barriers
ptxas info    : Compiling entry function 'light' for 'sm_90'
ptxas info    : Used 64 registers, used 0 barriers
ptxas warning : Stack size cannot be statically determined
b.cu(3): error: expected a ";"
    ptxas info is only a name here
ptx)";

TEST(RegisterReport, TakesOnlyItsOwnLinesFromPiecesOfAnySize) {
  for (const std::size_t size : {1U, 7U, 4096U}) {
    RegisterReport report;
    std::string rest;
    for (std::size_t start = 0; start < build_output.size(); start += size) {
      rest += report.filter(build_output.substr(start, size));
    }
    EXPECT_EQ(rest + report.unfinished(),
              "nvcc -c a.cu\nptxas warning : Stack size cannot be statically determined\n"
              "b.cu(3): error: expected a \";\"\n    ptxas info is only a name here\nptx");
    ASSERT_EQ(report.hints().size(), 1U);
    EXPECT_EQ(report.hints()[0].name, "_Z5heavyPf");
    EXPECT_EQ(report.hints()[0].number, 93U);
  }
}

TEST(RegisterReport, DoesNotHoldBackAPrompt) {
  EXPECT_EQ(RegisterReport().filter("proceed? [y/n] "), "proceed? [y/n] ");
}

TEST(RegisterReport, KnowsTheLargestBlock) {
  EXPECT_EQ(most_threads_with(0), 1024);
  EXPECT_EQ(most_threads_with(64), 1024);
  EXPECT_EQ(most_threads_with(65), 896);
  EXPECT_EQ(most_threads_with(93), 640);
  EXPECT_EQ(most_threads_with(128), 512);
  EXPECT_EQ(most_threads_with(129), 384);
  EXPECT_EQ(most_threads_with(255), 256);
}

}  // namespace
}  // namespace cuready::port
