// The built program against a stand-in driver, toolkit and GPU.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/locations.hpp"
#include "support/sandbox.hpp"
#include "util/shell.hpp"

namespace cuready::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

class CheckCommand : public testing::Test {
 protected:
  CheckCommand() {
    install_nvcc("cp " + shell_quote(built_path("tests/stand_ins/stand_in_proof")) + " \"$out\"");
    box.write("cuda/include/crt/host_config.h",
              "#if __GNUC__ > 99\n#error -- unsupported GNU version!\n#endif\n");
    box.write("cuda/include/crt/math_functions.h", "");
    box.environment["CUDACXX"] = box.path("cuda/bin/nvcc");
    box.environment["LD_LIBRARY_PATH"] = built_path("tests/stand_ins");
    box.environment["CUDA_VISIBLE_DEVICES"] = std::nullopt;
  }

  /// `compile` runs for each compile and link, with the output's name in $out.
  void install_nvcc(const std::string& compile) const {
    box.write_script("cuda/bin/nvcc", R"(case $1 in
  --version) echo 'Cuda compilation tools, release 12.4, V12.4.131'; exit ;;
  --list-gpu-code) printf 'sm_75\nsm_86\n'; exit ;;
  -v) exit 1 ;;
esac
for out; do :; done
)" + compile);
  }

  nlohmann::json check(std::vector<std::string> options = {}) {
    options.insert(options.begin(), {"check", "--json"});
    const Outcome outcome = box.cuready(options);
    auto report = nlohmann::json::parse(outcome.out);
    EXPECT_EQ(outcome.status, report["result"] == "fail" ? 1 : 0) << outcome.err;
    return report;
  }

  void expect_failure(const nlohmann::json& report, const std::string& stage,
                      const std::string& id) {
    EXPECT_EQ(report["result"], "fail");
    EXPECT_EQ(report["failure"]["stage"], stage);
    EXPECT_EQ(report["findings"][0]["id"], id) << report["findings"];
  }

  Sandbox box;
};

TEST_F(CheckCommand, PassesOnEachGpuAndThenUsesItsCache) {
  const Outcome first = box.cuready({"check", "--require-gpu"});
  EXPECT_EQ(first.status, 0);
  EXPECT_THAT(first.out, HasSubstr("GPU 1: Stand-in GPU B"));
  EXPECT_THAT(first.out, EndsWith("\nResult = PASS\n"));

  const auto second = check();
  EXPECT_EQ(second["cached"], true);
  EXPECT_EQ(second["toolchain"]["archs"], nlohmann::json({"sm_86"}));
  EXPECT_EQ(second["gpus"][1]["sort"]["keys"], 1000000);
}

TEST_F(CheckCommand, OtherFlagsOrAnotherNvccMissTheCache) {
  box.environment["STAND_IN_FAULT"] = "memory-full";
  EXPECT_EQ(check()["cached"], false);
  EXPECT_EQ(check()["cached"], true);
  EXPECT_EQ(check({"--arch", "sm_75"})["cached"], false);
  install_nvcc("exit 1");
  expect_failure(check(), "compile", "proof-build-failed");
}

struct GpuFault {
  const char* name;
  const char* stage;
  const char* id;
};

class CheckWithGpuFault : public CheckCommand, public testing::WithParamInterface<GpuFault> {};

TEST_P(CheckWithGpuFault, Fails) {
  box.environment["STAND_IN_FAULT"] = GetParam().name;
  expect_failure(check(), GetParam().stage, GetParam().id);
}

INSTANTIATE_TEST_SUITE_P(Faults, CheckWithGpuFault,
                         testing::Values(GpuFault{"loses-key", "sort", "proof-failed"},
                                         GpuFault{"misplaces-key", "sort", "proof-failed"},
                                         GpuFault{"mixes-rows", "rows", "proof-failed"},
                                         GpuFault{"flipped-bit", "bandwidth", "proof-failed"},
                                         GpuFault{"crash", "bandwidth", "proof-failed"},
                                         GpuFault{"kernel-never-ran", "hello", "proof-failed"},
                                         GpuFault{"memory-full", "hello", "gpu-out-of-memory"},
                                         GpuFault{"second-gpu-has-no-image", "hello",
                                                  "no-kernel-image"}));

TEST_F(CheckCommand, AnNvccThatWritesNothingFails) {
  install_nvcc("exit 0");
  const auto report = check();
  expect_failure(report, "compile", "proof-build-failed");
  EXPECT_THAT(report["findings"][0]["summary"].get<std::string>(), HasSubstr("wrote no output"));
}

TEST_F(CheckCommand, AnNvccThatCrashesFails) {
  install_nvcc("kill -KILL $$");
  expect_failure(check(), "compile", "proof-build-failed");
}

TEST_F(CheckCommand, ACompileErrorIsExplained) {
  install_nvcc(R"(echo "nvcc fatal   : Unsupported gpu architecture 'compute_86'" >&2; exit 1)");
  expect_failure(check(), "compile", "arch-too-new-for-toolkit");
}

TEST_F(CheckCommand, ARecordingOfAPassIsNoPass) {
  const Outcome recorded = box.run({built_path("tests/stand_ins/stand_in_proof"), "0", "2"});
  ASSERT_TRUE(recorded.succeeded());
  box.write_script("replay", "printf %s " + shell_quote(recorded.out));
  install_nvcc("cp " + shell_quote(box.path("replay")) + " \"$out\"");
  expect_failure(check(), "hello", "proof-failed");
}

TEST_F(CheckCommand, AMissingCudacxxIsNotReplaced) {
  box.environment["CUDACXX"] = box.path("gone/nvcc");
  expect_failure(check(), "toolchain", "toolkit-broken");
}

TEST_F(CheckCommand, AnArchitectureThatTheToolkitLacksFails) {
  expect_failure(check({"--arch", "sm_120"}), "toolchain", "arch-too-new-for-toolkit");
}

TEST_F(CheckCommand, ACrashingDriverIsAFinding) {
  box.environment["STAND_IN_INIT"] = "crash";
  expect_failure(check(), "driver", "driver-not-responding");
}

TEST_F(CheckCommand, AStubDriverIsAFinding) {
  box.environment["STAND_IN_INIT"] = "34";
  EXPECT_EQ(check()["findings"][0]["id"], "stub-libcuda-loaded");
  EXPECT_EQ(check({"--require-gpu"})["result"], "fail");
}

TEST_F(CheckCommand, AnUnwritableHomeCostsOnlyTheCache) {
  box.write("file", "");
  box.environment["CUREADY_HOME"] = box.path("file/home");
  box.environment["TMPDIR"] = box.path("temp dir");
  const auto report = check();
  EXPECT_EQ(report["result"], "pass");
  EXPECT_THAT(report["findings"].dump(), HasSubstr("cache-not-writable"));
  EXPECT_EQ(box.run({"ls", "-A", "temp dir"}).out, "");
}

TEST_F(CheckCommand, DevicesShowsWhatTheDriverSays) {
  const Outcome text = box.cuready({"devices"});
  EXPECT_THAT(text.out, HasSubstr("28 (3584 CUDA cores)"));
  const auto report = nlohmann::json::parse(box.cuready({"devices", "--json"}).out);
  EXPECT_EQ(report["driver_cuda"], "12.4");
  EXPECT_EQ(report["devices"][1]["arch"], "sm_86");
  EXPECT_EQ(report["devices"][1]["memory_bytes"], std::uint64_t{9} << 30U);
  EXPECT_EQ(report["devices"][1]["attributes"]["max_threads_per_block"], 1024);
}

}  // namespace
}  // namespace cuready::test
