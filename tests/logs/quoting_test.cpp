#include "logs/quoting.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "logs/explain_text.hpp"
#include "logs/samples.hpp"
#include "util/text.hpp"

namespace cuready::explain {
namespace {

std::string in_quotes(std::string_view log, const std::string& quote) {
  const std::string escaped = replace_all(replace_all(log, "\\", "\\\\"), quote, "\\" + quote);
  return quote + replace_all(replace_all(escaped, "\n", "\\n"), "\t", "\\t") + quote;
}

TEST(Quoting, ALogInsideJsonOrAPythonStringKeepsItsCause) {
  for (const Sample& sample : all_samples()) {
    const std::string cause = root_of(sample.log).id;
    EXPECT_EQ(root_of("{\"log\": " + in_quotes(sample.log, "\"") + "}\n").id, cause) << sample.name;
    EXPECT_EQ(root_of("b" + in_quotes(sample.log, "'") + "\n").id, cause) << sample.name;
  }
}

TEST(Quoting, TheLineThatIsCitedIsTheFilesOwn) {
  const Explanation explanation = explain_text(R"({
 "text": "a\nb\n\u001b[31mk.cu(3): error: identifier \u2018__shfl\u2019 is undefined\n"
})");
  EXPECT_EQ(explanation.line, 2U);
  EXPECT_THAT(explanation.findings.at(0).evidence.at(0), testing::StartsWith("line 2: k.cu(3)"));
  EXPECT_EQ(explanation.findings.at(0).id, "warp-intrinsic-without-sync");
}

TEST(Quoting, WindowsPathsHoldNoEscapes) {
  for (const char* line : {R"(src\nms.cu(3): error)", R"(File "C:\nvidia\tools\nvcc")",
                           R"(of "build\new\Kernel.cu")", R"(open 'thrust\random.h')"}) {
    EXPECT_FALSE(holds_quoted_text(line)) << line;
  }
}

}  // namespace
}  // namespace cuready::explain
