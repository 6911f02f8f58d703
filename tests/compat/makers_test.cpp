#include "compat/architectures.hpp"

#include <gmock/gmock.h>

#include "support/locations.hpp"
#include "support/machine.hpp"
#include "support/required.hpp"
#include "support/sandbox.hpp"
#include "util/text.hpp"

namespace cuready::test {
namespace {

Verdict verdict_on(const Combination& combination) {
  return assess(combination).verdict;
}

std::vector<NamedGpu> one_gpu(std::string_view name) {
  return {find_gpu(name).value()};
}

TEST(Makers, TheDriversOwnListOfGpusIsKnown) {
  EXPECT_EQ(find_gpu("RTX 6000 Blackwell").value().arch.number, 120);
  EXPECT_EQ(find_gpu("Quadro RTX 6000").value().arch.number, 75);
  EXPECT_EQ(find_gpu("NVIDIA RTX PRO 500 Blackwell Generation Laptop GPU").value().arch.number,
            120);
  EXPECT_EQ(find_gpu("NVIDIA L2").value().arch.number, 89);
  EXPECT_EQ(arch_of_pci_device(0x2B85), Arch{120});
  EXPECT_EQ(arch_of_pci_device(0x2901), Arch{100});
}

TEST(Makers, ATargetMustRunOnTheGpu) {
  EXPECT_EQ(verdict_on({.gpus = one_gpu("T4"), .archs = {*Arch::parse("90a")}}), Verdict::fails);
  EXPECT_EQ(verdict_on({.cuda = Version{11, 0}, .gpus = one_gpu("H100"), .archs = {{80}}}),
            Verdict::works);
}

TEST(Makers, AFamilyTargetNeedsARecentCMake) {
  const auto with = [](const Version& cmake) {
    return verdict_on({.archs = {*Arch::parse("120f")}, .cmake = cmake});
  };
  EXPECT_EQ(with({3, 31, 6}), Verdict::fails);
  EXPECT_EQ(with({3, 31, 10}), Verdict::works);
  EXPECT_EQ(with({4, 0, 0}), Verdict::fails);
  EXPECT_EQ(with({4, 0, 2}), Verdict::works);
}

TEST(Makers, OrinHasItsOwnCodeReleasesAndDriverNumbers) {
  EXPECT_FALSE(machine_code_runs_on({80}, {87}));
  const auto with = [](const Version& cuda) {
    return verdict_on({.cuda = cuda, .gpus = one_gpu("Jetson Orin")});
  };
  EXPECT_EQ(with({13, 0}), Verdict::fails);
  EXPECT_EQ(with({13, 2}), Verdict::works);
  EXPECT_EQ(
      verdict_on(
          {.cuda = Version{12, 6}, .driver = Version{540, 4, 0}, .platform = Platform::jetson}),
      Verdict::works);
}

TEST(Makers, CudnnHasANewestGpu) {
  const auto with = [](const Version& cudnn) {
    return verdict_on({.cuda = Version{12, 8}, .gpus = one_gpu("RTX 5090"), .cudnn = cudnn});
  };
  EXPECT_EQ(with({9, 5}), Verdict::fails);
  EXPECT_EQ(with({9, 29}), Verdict::works);
}

TEST(Makers, OnlyAReleasedToolsetIsAdvised) {
  const Assessment assessment = assess({.cuda = Version{13, 0},
                                        .compiler = CompilerId::parse("msvc-14.50"),
                                        .platform = Platform::windows});
  EXPECT_THAT(words_of(assessment.findings.at(0)), testing::HasSubstr("-vcvars_ver=14.44"));
}

}  // namespace
}  // namespace cuready::test
