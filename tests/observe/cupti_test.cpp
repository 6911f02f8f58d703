#include "observe/cupti.hpp"

#include <gmock/gmock.h>

#include "support/memory_host.hpp"

namespace cuready {
namespace {

Toolkit toolkit_for_cupti(const std::string& root, Version version, ToolkitOrigin origin) {
  return {.root = root,
          .include_directory = root + "/include",
          .library_directory = root + "/lib64",
          .version = std::move(version),
          .origins = {origin}};
}

std::vector<std::string> commands_to_get_cupti(const Toolkit& toolkit) {
  std::vector<std::string> commands;
  for (const Fix& fix : cupti_missing(toolkit, {.system = {.families = {"ubuntu"}}}).fixes) {
    commands.push_back(fix.command);
  }
  return commands;
}

TEST(Cupti, IsFoundInAnOldToolkitsExtras) {
  test::MemoryHost host;
  const Toolkit toolkit = toolkit_for_cupti("/cuda", {10, 2}, ToolkitOrigin::path);
  host.add_file("/cuda/extras/CUPTI/include/cupti.h");
  EXPECT_FALSE(find_cupti(host, toolkit, {}));
  host.add_file("/cuda/extras/CUPTI/lib64/libcupti.so.10.2");
  host.add_file("/cuda/extras/CUPTI/lib64/libcupti.so.10.2.75");
  EXPECT_EQ(find_cupti(host, toolkit, {}).value().library,
            "/cuda/extras/CUPTI/lib64/libcupti.so.10.2");
}

TEST(Cupti, IsTakenFromAWheelOfTheSameMajorVersionOnly) {
  test::MemoryHost host;
  host.add_file("/site/nvidia/cuda_cupti/include/cupti.h");
  host.add_file("/site/nvidia/cuda_cupti/lib/libcupti.so.12");
  host.add_file("/site/nvidia/cu13/include/cupti.h");
  host.add_file("/site/nvidia/cu13/lib/libcupti.so.13");
  const Inventory inventory{.python = Python{.library_directories = {"/site/nvidia/cuda_cupti/lib",
                                                                     "/site/nvidia/cu13/lib"}}};
  const auto for_cuda = [&](int major) {
    return find_cupti(host, toolkit_for_cupti("/cuda", {major, 0}, ToolkitOrigin::path), inventory);
  };
  EXPECT_EQ(for_cuda(13).value().library, "/site/nvidia/cu13/lib/libcupti.so.13");
  EXPECT_THAT(
      for_cuda(12).value().include_directories,
      testing::ElementsAre("/site/nvidia/cuda_cupti/include", "/site/nvidia/cuda_runtime/include"));
  EXPECT_FALSE(for_cuda(11));
}

TEST(Cupti, TheWayToGetItFollowsTheToolkit) {
  using testing::ElementsAre;
  EXPECT_THAT(commands_to_get_cupti(
                  toolkit_for_cupti("/usr/local/cuda", {12, 4, 131}, ToolkitOrigin::path)),
              ElementsAre("sudo apt install cuda-cupti-dev-12-4",
                          "python3 -m pip install 'nvidia-cuda-cupti-cu12==12.4.*'"));
  EXPECT_THAT(commands_to_get_cupti(toolkit_for_cupti("/usr", {11, 5}, ToolkitOrigin::path)),
              ElementsAre("sudo apt install libcupti-dev"));
  EXPECT_THAT(commands_to_get_cupti(toolkit_for_cupti("/my env", {13, 0}, ToolkitOrigin::conda)),
              ElementsAre("conda install -p '/my env' -c conda-forge cuda-cupti-dev",
                          "python3 -m pip install 'nvidia-cuda-cupti==13.0.*'"));
  EXPECT_THAT(commands_to_get_cupti(toolkit_for_cupti("/opt/cuda", {10, 0}, ToolkitOrigin::path)),
              ElementsAre(""));
}

}  // namespace
}  // namespace cuready
