#include "commands/doctor/analysis/snapshot.hpp"

#include <gmock/gmock.h>

#include "diagnosis/diagnose.hpp"
#include "support/locations.hpp"
#include "support/machine.hpp"
#include "support/required.hpp"
#include "support/sandbox.hpp"
#include "util/text.hpp"

namespace cuready::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Inventory saved_machine(const std::string& name) {
  return required(read_snapshot(
      read_text(source_path("tests/commands/doctor/fixtures/machines/" + name + ".json")), name));
}

std::string advice_for(const Inventory& inventory) {
  std::string words;
  for (const Finding& finding : findings_of(diagnose(inventory, {}))) {
    words += finding.id + "\n" + words_of(finding) + "\n";
  }
  return words;
}

std::string first_problem(const Inventory& inventory) {
  return problems_in(findings_of(diagnose(inventory, {}))).at(0);
}

TEST(DriverAdvice, FitsTheDistributionAndTheGpu) {
  struct Case {
    const char* machine;
    const char* right;
    const char* wrong;
  };
  for (const Case& one : std::vector<Case>{
           {"rtx5090-closed-module", "nvidia:580-open", "nouveau"},
           {"rtx5090-driver550", "nvidia-open", "--cuda 12.4"},
           {"nodriver-ubuntu2604", "ubuntu-drivers install", "autoinstall"},
           {"nodriver-rocky10", "dnf install nvidia-open", "dnf module"},
           {"nodriver-al2023", "dnf module enable nvidia-driver:open-dkms", "akmod"},
           {"fedora-sb", "/etc/pki/akmods/certs/public_key.der", "dkms"},
           {"docker-desktop-500", "Docker Desktop", "Remove the Linux driver"},
           {"container-804", "/usr/local/cuda/compat", "sudo reboot"},
           {"win-pascal", "winget install Nvidia.CUDA --version 12.9", "check --install"}}) {
    EXPECT_THAT(advice_for(saved_machine(one.machine)),
                AllOf(HasSubstr(one.right), Not(HasSubstr(one.wrong))))
        << one.machine;
  }
}

TEST(DriverAdvice, EachKernelModuleIsBlamedOnlyForTheGpusThatItLacks) {
  Inventory machine = saved_machine("rtx5090-closed-module");
  EXPECT_EQ(first_problem(machine), "wrong-kernel-module");
  machine.driver.module_is_open = true;
  EXPECT_EQ(first_problem(machine), "driver-failed");
  machine.pci_gpus = {{.device_id = 0x1B06, .kernel_driver = "nouveau"}};
  EXPECT_THAT(advice_for(machine),
              AllOf(HasSubstr("proprietary kernel module"), HasSubstr("nvidia-driver-580 "),
                    Not(HasSubstr("nouveau-in-use"))));
}

TEST(DriverAdvice, MigWithoutAnInstanceIsNamed) {
  Inventory machine = saved_machine("rtx5090-closed-module");
  machine.driver.mig_enabled = true;
  EXPECT_EQ(first_problem(machine), "mig-has-no-instance");
}

TEST(DriverAdvice, OtherJobsGpusAreNoFaultOfPermissions) {
  Inventory machine = saved_machine("rtx5090-closed-module");
  machine.driver.module_is_open = true;
  machine.driver.nodes = {{.path = "/dev/nvidiactl", .accessible = true}, {.path = "/dev/nvidia0"}};
  EXPECT_EQ(first_problem(machine), "gpu-permission-denied");
  machine.environment = {{"SLURM_JOB_ID", "7"}, {"SLURM_JOB_GPUS", "1"}};
  EXPECT_EQ(first_problem(machine), "driver-failed");
}

}  // namespace
}  // namespace cuready::test
