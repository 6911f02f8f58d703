#include "support/board.hpp"

#include <fmt/format.h>

#include "model/version.hpp"
#include "support/required.hpp"

namespace cuready::test {

BoardSetup nano_2gb() {
  return {.model = "NVIDIA Jetson Nano 2GB Developer Kit",
          .soc = "tegra210",
          .release = "R32 (release), REVISION: 5.0",
          .capability = 53,
          .memory_bytes = std::uint64_t{1972} << 20U,
          .toolkit = {.root = "/usr/local/cuda-10.2", .version = "10.2.89", .gcc_max = 8},
          .gcc = 7,
          .glibc = "2.27",
          .cmake = "3.10.2"};
}

BoardSetup orin_nano() {
  return {.model = "NVIDIA Jetson Orin Nano Developer Kit",
          .soc = "tegra234",
          .release = "R36 (release), REVISION: 4.3",
          .capability = 87,
          .memory_bytes = std::uint64_t{7620} << 20U,
          .toolkit = {"/usr/local/cuda-12.6", "12.6.68", 13, "sm_53 sm_72 sm_87 sm_90"},
          .gcc = 11,
          .glibc = "2.35",
          .cmake = "3.22.1"};
}

BoardSetup agx_thor() {
  return {.model = "NVIDIA Jetson AGX Thor Developer Kit",
          .soc = "tegra264",
          .release = "R38 (release), REVISION: 2.0",
          .capability = 110,
          .memory_bytes = std::uint64_t{122} << 30U,
          .toolkit = {"/usr/local/cuda-13.0", "13.0.48", 15, "sm_75 sm_87 sm_110"},
          .gcc = 13,
          .glibc = "2.39",
          .cmake = "3.28.3"};
}

void install_board(MemoryHost& host, const BoardSetup& setup) {
  host.machine.cpu = "aarch64";
  host.machine.cores = 4;
  install_ubuntu(host, "18.04", setup.glibc);
  host.add_file("/proc/device-tree/model", setup.model + '\0');
  host.add_file("/proc/device-tree/compatible",
                fmt::format("nvidia,p3448-0003{0}nvidia,{1}{0}", '\0', setup.soc));
  host.add_file("/etc/nv_tegra_release",
                fmt::format("# {}, GCID: 1, EABI: aarch64\n", setup.release));
  host.add_file("/dev/nvhost-ctrl-gpu");
  install_toolkit(host, setup.toolkit);
  required(host.make_link("/usr/local/cuda", setup.toolkit.root));
  install_gcc(host, "/usr/bin/g++", setup.gcc, required(Version::parse(setup.glibc)).part(1));
  install_cmake(host, setup.cmake);

  const std::string library = "/usr/lib/aarch64-linux-gnu/tegra/libcuda.so.1.1";
  host.add_file(library);
  host.driver_answer = {
      .out = fmt::format("library {}\ncuda {}\ndevice Tegra\nmemory {}\n"
                         "attribute capability_major {}\nattribute capability_minor {}\n"
                         "attribute integrated 1\ndone\n",
                         library, required(Version::parse(setup.toolkit.version)).release().text(),
                         setup.memory_bytes, setup.capability / 10, setup.capability % 10)};
}

}  // namespace cuready::test
