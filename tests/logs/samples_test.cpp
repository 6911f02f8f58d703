#include "logs/samples.hpp"

#include <gmock/gmock.h>

#include <set>

#include "logs/explain_text.hpp"

namespace cuready::explain {
namespace {

using testing::Each;
using testing::Field;
using testing::HasSubstr;

void expect_right_answer(const Sample& sample) {
  SCOPED_TRACE(sample.name);
  const std::vector<Finding> findings = explain_text(sample.log).findings;
  if (sample.cause == "none") {
    EXPECT_THAT(findings, Each(Field(&Finding::severity, Severity::note)));
  } else {
    EXPECT_EQ(findings.at(0).id, sample.cause);
    EXPECT_NE(findings.at(0).severity, Severity::note);
    EXPECT_FALSE(findings.at(0).fixes.empty());
  }
  for (const std::string& words : sample.says) {
    EXPECT_THAT(advice_of(findings.at(0)), HasSubstr(words));
  }
}

TEST(Samples, CapturedOutputOfRealToolsGetsItsCause) {
  std::set<std::string> causes;
  for (const Sample& sample : captured_samples()) {
    expect_right_answer(sample);
    causes.insert(sample.cause);
  }
  EXPECT_GE(causes.size(), 40U);
}

TEST(Samples, OtherToolsWordingsGetTheirCause) {
  const std::vector<Sample> samples = written_samples();
  ASSERT_FALSE(samples.empty());
  for (const Sample& sample : samples) {
    expect_right_answer(sample);
  }
}

TEST(Samples, EveryCauseThatARuleReportsHasOne) {
  std::set<std::string> sampled;
  for (const Sample& sample : all_samples()) {
    sampled.insert(sample.cause == "none" ? root_of(sample.log).id : sample.cause);
  }
  for (const Rule& rule : log_rules().rules) {
    EXPECT_TRUE(sampled.contains(rule.cause)) << rule.cause;
  }
}

}  // namespace
}  // namespace cuready::explain
