// Jetson boards, from the Host through the probes to the diagnosis.

#include "compat/jetson.hpp"

#include <gmock/gmock.h>

#include "commands/doctor/doctor.hpp"
#include "support/board.hpp"
#include "support/required.hpp"

namespace cuready::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Jetson : public testing::Test {
 protected:
  [[nodiscard]] Diagnosis examined() const { return required(examine(host, {})); }
  [[nodiscard]] std::string chosen() const {
    return describe(required(examined().choice.toolchain));
  }

  /// The first finding, whose advice must be that for a board.
  [[nodiscard]] Finding root_cause() const {
    const std::vector<Finding> findings = findings_of(examined());
    for (const Finding& finding : findings) {
      EXPECT_THAT(words_of(finding),
                  Not(ContainsRegex("nvidia-smi|ubuntu-drivers|modprobe|Update the|--gpus|"
                                    "install --(cuda|arch|with)|check --install")));
    }
    return findings.at(0);
  }

  MemoryHost host;
};

TEST_F(Jetson, ANano2GBGetsCuda102ForSm53) {
  install_board(host, nano_2gb());
  EXPECT_EQ(chosen(), "CUDA 10.2.89, g++ 7.4.0, sm_53");
  EXPECT_THAT(examined().areas[0].lines,
              ElementsAre(HasSubstr("L4T 32.5.0 (JetPack 4.5)"),
                          "NVIDIA Jetson Nano 2GB Developer Kit (tegra210)"));
  EXPECT_EQ(root_cause().id, "nvcc-not-on-path");
  EXPECT_FALSE(has_error(findings_of(examined())));
}

TEST_F(Jetson, AnOrinNanoGetsCuda126ForSm87) {
  install_board(host, orin_nano());
  // The display driver's, which on a desktop would be too old for CUDA 12.6.
  host.add_file(
      "/proc/driver/nvidia/version",
      "NVRM version: NVIDIA UNIX Open Kernel Module for aarch64  540.4.0  Release Build\n");
  EXPECT_EQ(chosen(), "CUDA 12.6.68, g++ 11.4.0, sm_87");
  EXPECT_THAT(examined().areas[2].lines, ElementsAre("L4T 36.4.3, for CUDA up to 12.6"));
  EXPECT_THAT(problems_in(findings_of(examined())), ElementsAre("nvcc-not-on-path"));
}

TEST_F(Jetson, AThorGetsCuda13ForSm110) {
  install_board(host, agx_thor());
  EXPECT_EQ(chosen(), "CUDA 13.0.48, g++ 13.4.0, sm_110");
  EXPECT_THAT(examined().areas[0].lines[0], HasSubstr("JetPack 7.0"));
}

TEST_F(Jetson, AToolkitBeyondTheBoardIsPassedOverEvenWhileTheDriverIsSilent) {
  install_board(host, nano_2gb());
  install_toolkit(host, {"/usr/local/cuda-12.0", "12.0.76", 12, "sm_53 sm_87"});
  host.driver_answer = {.out = "absent libcuda.so.1: cannot open shared object file\n"};
  EXPECT_EQ(chosen(), "CUDA 10.2.89, g++ 7.4.0, sm_53");
  EXPECT_EQ(examined().choice.rejections.at(0).reason.id, "jetson-cuda-too-new");
  EXPECT_THAT(words_of(root_cause()), HasSubstr("nvidia-l4t-cuda"));
}

TEST_F(Jetson, AToolkitBeyondItsJetPackIsAnsweredWithJetPacksOwn) {
  install_board(host, orin_nano());
  required(host.remove_tree("/usr/local"));
  EXPECT_THAT(words_of(root_cause()),
              HasSubstr("CUDA 12.6, which belongs to this board's JetPack"));
  install_toolkit(host, {"/usr/local/cuda-13.2", "13.2.51", 15, "sm_87"});
  EXPECT_EQ(root_cause().id, "driver-too-old");
  EXPECT_THAT(words_of(root_cause()), HasSubstr("cuda-compat"));
}

TEST_F(Jetson, NoErrorOfTheDriverBringsAdviceForADesktop) {
  for (const int code : {cuda_error::no_device, cuda_error::system_not_ready,
                         cuda_error::driver_mismatch, cuda_error::unknown}) {
    install_board(host, nano_2gb());
    break_driver(host, code);
    EXPECT_THAT(words_of(root_cause()), HasSubstr("nvidia-l4t-cuda")) << code;
    required(host.remove("/usr/local/cuda"));
  }
}

TEST_F(Jetson, AUserOutsideTheVideoGroupIsToldSo) {
  install_board(host, orin_nano());
  host.add_file("/dev/nvgpu/igpu0/ctrl");
  host.info("/dev/nvgpu/igpu0/ctrl").writable = false;
  break_driver(host, cuda_error::unknown);
  EXPECT_EQ(root_cause().id, "gpu-permission-denied");
}

TEST_F(Jetson, InAContainerTheChipsNumberTellsTheSoC) {
  install_board(host, orin_nano());
  required(host.remove_tree("/proc/device-tree"));
  host.add_file("/sys/devices/soc0/soc_id", "35\n");
  host.add_file("/.dockerenv");
  host.driver_answer = {.out = "absent libcuda.so.1: cannot open shared object file\n"};
  EXPECT_EQ(chosen(), "CUDA 12.6.68, g++ 11.4.0, sm_87");
  EXPECT_THAT(words_of(root_cause()), HasSubstr("--runtime nvidia"));
}

TEST_F(Jetson, AnotherMakersChipNumberMakesNoJetson) {
  host.add_file("/sys/devices/soc0/soc_id", "35\n");
  EXPECT_FALSE(examined().inventory.system.jetson);
}

TEST_F(Jetson, WithoutTheReleaseFileItsPackageTellsL4T) {
  install_board(host, nano_2gb());
  required(host.remove("/etc/nv_tegra_release"));
  host.add_program("/usr/bin/dpkg-query",
                   [](const Command&) { return Outcome{.out = "32.4.4-20201016124427"}; });
  EXPECT_THAT(examined().areas[0].lines[0], HasSubstr("L4T 32.4.4 (JetPack 4.4)"));
}

}  // namespace
}  // namespace cuready::test
