#include "diagnosis/python_packages.hpp"

#include <gmock/gmock.h>

#include "support/machine.hpp"

namespace cuready::test {
namespace {

/// The problems of one package with these libraries, on an H100.
std::vector<std::string> package_problems(std::vector<PythonLibrary> libraries) {
  Inventory inventory{
      .driver = {.state = DriverState::working,
                 .devices = {{.name = "H100", .arch = {.number = 90}}}},
      .python = Python{.torch = Torch{.version = "2.8.0"}, .libraries = std::move(libraries)}};
  Area area;
  judge_python_packages(inventory, area);
  return problems_in(area.findings);
}

TEST(PythonPackages, NeedMachineCodeOrPtxForTheGpu) {
  EXPECT_THAT(package_problems({{.archs = {{.number = 80}}}}),
              testing::ElementsAre("no-kernel-image"));
  EXPECT_THAT(package_problems({{.archs = {{.number = 80}}, .ptx = {{.number = 80}}}}),
              testing::IsEmpty());
}

TEST(PythonPackages, MustBeBuiltForTheInstalledPyTorch) {
  EXPECT_THAT(package_problems({{.path = "/a.so", .missing_symbol = "_ZN3c104goneEv"}}),
              testing::ElementsAre("extension-built-for-other-torch"));
}

TEST(PythonPackages, MayHoldLibrariesForOtherCudasBesideOneThatLoads) {
  const PythonLibrary other{.archs = {{.number = 90}}, .missing_libraries = {"libcudart.so.11.0"}};
  EXPECT_THAT(package_problems({other}), testing::ElementsAre("python-package-lacks-library"));
  EXPECT_THAT(package_problems({other, {.archs = {{.number = 90}}}}), testing::IsEmpty());
}

}  // namespace
}  // namespace cuready::test
