#include <gmock/gmock.h>

#include "commands/doctor/doctor.hpp"
#include "support/machine.hpp"
#include "support/required.hpp"

namespace cuready::test {
namespace {

TEST(SlurmJob, WithoutAGpuOfItsOwnDoesNotBlameTheDriver) {
  MemoryHost node;
  plug_gpu(node, "2330", "nvidia");
  install_driver(node, {"580.65.06", "13.0", "NVIDIA H100", 90});
  break_driver(node, cuda_error::no_device);
  node.machine.environment["SLURM_JOB_ID"] = "7";
  EXPECT_EQ(findings_of(required(examine(node, {}))).at(0).id, "slurm-no-gpu-granted");
  node.machine.environment["SLURM_STEP_GPUS"] = "0";
  EXPECT_EQ(findings_of(required(examine(node, {}))).at(0).id, "driver-failed");
}

}  // namespace
}  // namespace cuready::test
