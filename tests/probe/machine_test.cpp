#include "probe/machine.hpp"

#include <gmock/gmock.h>

#include "support/machine.hpp"
#include "support/required.hpp"

namespace cuready::test {
namespace {

using testing::ElementsAre;

TEST(ProbeMachine, FindsEachToolkitOnceStrongestFirst) {
  MemoryHost host;
  const std::string own = "/home/tester/.local/share/cuready/toolchains";
  for (const std::string& root : std::vector<std::string>{
           "/usr/local/cuda-12.4", "/opt/cuda", "/home/tester/miniforge3/envs/ml", "/data/环境 a",
           "/srv/named", own + "/whole", own + "/half"}) {
    install_toolkit(host, {root, "12.4.131", 13, "sm_90"});
  }
  required(host.make_link("/usr/local/cuda", "cuda-12.4"));
  host.add_file(own + "/whole/cuready-toolchain.toml");
  host.add_file("/home/tester/.conda/environments.txt", "/data/环境 a\n" + own + "/half\n/gone\n");
  host.machine.environment["PATH"] = "/usr/local/cuda/bin";
  host.machine.environment["CUDA_PATH"] = "/srv/named/";

  std::vector<std::string> roots;
  for (const Toolkit& toolkit : probe_machine(host).toolkits) {
    roots.push_back(toolkit.root);
  }
  EXPECT_THAT(roots, ElementsAre("/srv/named", "/usr/local/cuda-12.4", own + "/whole", "/opt/cuda",
                                 "/home/tester/miniforge3/envs/ml", "/data/环境 a"));
}

TEST(ProbeMachine, SeesThroughCureadysOwnWrapper) {
  MemoryHost host;
  const std::string view = "/home/tester/.local/share/cuready/environments/cuda-12.4-0";
  install_toolkit(host, {"/usr", "12.4.131", 13, "sm_90"});
  host.add_program(view + "/bin/nvcc", {});
  host.add_file(view + "/real-nvcc", "/usr/bin/nvcc");
  host.machine.environment["CUDACXX"] = view + "/bin/nvcc";
  const auto toolkits = probe_machine(host).toolkits;
  ASSERT_EQ(toolkits.size(), 1);
  EXPECT_EQ(toolkits[0].root, "/usr");
  EXPECT_EQ(toolkits[0].origins.front(), ToolkitOrigin::cudacxx);
}

TEST(ProbeMachine, AToolkitsOwnWordOutranksTheTables) {
  MemoryHost host;
  install_toolkit(host, {"/usr/local/cuda", "15.1.3", 19, "sm_150 sm_100"});
  const Toolkit toolkit = probe_machine(host).toolkits.at(0);
  EXPECT_EQ(toolkit.limits.gcc_max, Version{19});
  EXPECT_THAT(toolkit.archs, ElementsAre(Arch{100}, Arch{150}));
}

TEST(ProbeMachine, KnowsACompilerByItsAnswerAndSkipsCrossCompilers) {
  MemoryHost host;
  install_gcc(host, "/usr/bin/g++", 13);
  install_gcc(host, "/usr/bin/g++-9", 12);
  install_gcc(host, "/usr/bin/aarch64-linux-gnu-g++", 11);
  install_gcc(host, "/usr/bin/aarch64-conda-linux-gnu-g++", 11);
  std::vector<std::string> found;
  for (const Compiler& compiler : probe_machine(host).compilers) {
    found.push_back(describe(compiler) + (compiler.is_default ? "*" : ""));
  }
  EXPECT_THAT(found, ElementsAre("g++ 13.4.0 (/usr/bin/g++)*", "g++ 12.4.0 (/usr/bin/g++-9)"));
}

TEST(ProbeMachine, CountsOnlyNvidiasDisplayFunctionAsAGpu) {
  MemoryHost host;
  plug_gpu(host, "1E07", "nouveau");
  const auto gpus = probe_gpus(host).pci_gpus;
  ASSERT_EQ(gpus.size(), 1);
  EXPECT_EQ(gpus[0].address, "0000:01:00.0");
  EXPECT_EQ(gpus[0].device_id, 0x1E07);
  EXPECT_EQ(gpus[0].kernel_driver, "nouveau");
}

}  // namespace
}  // namespace cuready::test
