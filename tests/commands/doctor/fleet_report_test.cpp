#include "commands/doctor/report/fleet.hpp"

#include <gmock/gmock.h>

#include "compat/causes.hpp"

namespace cuready::test {
namespace {

using testing::ElementsAre;

FleetMember fleet_server(const std::string& name, const Version& driver,
                         const std::vector<Finding>& findings = {}) {
  Diagnosis diagnosis{.areas = {{.findings = findings}}};
  diagnosis.inventory.system = {.name = "Rocky Linux 9.4", .cpu = "x86_64"};
  diagnosis.inventory.driver.version = driver;
  return {.name = name, .diagnosis = diagnosis};
}

std::vector<FleetMember> mixed_fleet() {
  const std::vector<Finding> fault = {make_finding("driver-library-mismatch")};
  return {fleet_server("a", {580, 65}),
          fleet_server("b", {535, 54}, fault),
          {.name = "dead", .diagnosis = tl::make_unexpected(make_finding("slurm-node-down"))},
          fleet_server("c", {580, 65}),
          fleet_server("d", {550, 54}, fault)};
}

TEST(FleetReport, TabulatesOnlyWhatDiffersAndGroupsMachinesThatAreAlike) {
  const Report report = fleet_report(mixed_fleet(), {});
  EXPECT_EQ(report.body,
            "Machine  State                    Driver\n"
            "a c      ok                       580.65\n"
            "b        driver-library-mismatch  535.54\n"
            "dead     slurm-node-down\n"
            "d        driver-library-mismatch  550.54\n"
            "\n"
            "The same on each\n"
            "  System  Rocky Linux 9.4\n"
            "  CPU     x86_64\n");
  EXPECT_EQ(report.closing, "5 machines: 2 without errors, 2 with errors, 1 not reached.\n");
}

TEST(FleetReport, GivesAFindingOnceWithItsMachines) {
  const Report report = fleet_report(mixed_fleet(), {});
  ASSERT_EQ(report.findings.size(), 2U);
  EXPECT_THAT(report.findings[0].evidence, ElementsAre("on b, d"));
  EXPECT_EQ(exit_status_of(report), 1);
}

TEST(FleetReport, JsonHasEachMachineWhole) {
  const Json fields = fleet_report(mixed_fleet(), {}).fields;
  EXPECT_EQ(fields["differences"], Json::array({"driver"}));
  EXPECT_EQ(fields["machines"][1]["facts"]["driver"], "535.54");
  EXPECT_EQ(fields["machines"][1]["findings"][0]["id"], "driver-library-mismatch");
  EXPECT_TRUE(fields["machines"][1].contains("inventory"));
  EXPECT_EQ(fields["machines"][2]["reached"], false);
}

}  // namespace
}  // namespace cuready::test
