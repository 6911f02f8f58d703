#include "report/port_findings.hpp"

#include <gmock/gmock.h>

namespace cuready::test {
namespace {

Finding finding_of_eight_like_notes(port::Grade grade, bool applied) {
  port::PortResult result;
  result.target.cuda = *Version::parse("13.0");
  result.target.archs = {*Arch::parse("sm_90")};
  port::Note note;
  note.rule = "cmake-minimum";
  note.grade = grade;
  note.applied = applied;
  note.path = "CMakeLists.txt";
  note.message = "raised";
  result.outcome.notes.assign(8, note);
  return port_findings(result).at(0);
}

TEST(PortFindings, ARepeatedAssumptionIsCountedAfterItsFifthPlace) {
  const Finding finding = finding_of_eight_like_notes(port::Grade::review, true);
  EXPECT_THAT(finding.summary, testing::HasSubstr("8 places"));
  ASSERT_EQ(finding.evidence.size(), 6U);
  EXPECT_EQ(finding.evidence.back(), "and 3 more, which --json lists: raised [cmake-minimum]");
}

TEST(PortFindings, EveryPlaceThatIsLeftToAPersonIsListed) {
  EXPECT_EQ(finding_of_eight_like_notes(port::Grade::manual, false).evidence.size(), 8U);
}

}  // namespace
}  // namespace cuready::test
