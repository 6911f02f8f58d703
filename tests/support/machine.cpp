#include "support/machine.hpp"

#include <fmt/format.h>

#include "support/required.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::test {
namespace {

MemoryHost::Program printing(const std::string& text) {
  return [text](const Command&) { return Outcome{.out = text}; };
}

}  // namespace

void install_ubuntu(MemoryHost& host, const std::string& release, const std::string& glibc) {
  host.add_file("/etc/os-release",
                fmt::format("NAME=\"Ubuntu\"\nID=ubuntu\nID_LIKE=debian\n"
                            "PRETTY_NAME=\"Ubuntu {0} LTS\"\nVERSION_ID=\"{0}\"\n",
                            release));
  host.add_program("/usr/bin/getconf", printing("glibc " + glibc + "\n"));
}

void plug_gpu(MemoryHost& host, const std::string& device_id, const std::string& kernel_driver) {
  const std::string bound = kernel_driver.empty() ? "" : "DRIVER=" + kernel_driver + "\n";
  host.add_file("/sys/bus/pci/devices/0000:01:00.0/uevent",
                bound + "PCI_CLASS=30000\nPCI_ID=10DE:" + device_id + "\n");
  host.add_file("/sys/bus/pci/devices/0000:01:00.1/uevent",
                "DRIVER=snd_hda_intel\nPCI_CLASS=40300\nPCI_ID=10DE:10F7\n");
  host.add_file("/sys/bus/pci/devices/0000:00:02.0/uevent",
                "DRIVER=i915\nPCI_CLASS=30000\nPCI_ID=8086:3E92\n");
}

void install_driver(MemoryHost& host, const DriverSetup& setup) {
  const std::string library = "/usr/lib/x86_64-linux-gnu/libcuda.so";
  host.add_file(library + "." + setup.version);
  required(host.make_link(library + ".1", "libcuda.so." + setup.version));
  host.add_file("/proc/driver/nvidia/version",
                "NVRM version: NVIDIA UNIX x86_64 Kernel Module  " + setup.version +
                    "  Thu Sep  6 06:36:33 CDT 2018\nGCC version:  gcc version 5.4.0\n");
  for (const char* path : {"/dev/nvidia0", "/dev/nvidiactl", "/sys/module/nvidia/version"}) {
    host.add_file(path);
  }
  host.driver_answer = {
      .out = fmt::format("library {}.1\ncuda {}\ndevice {}\nmemory 11811160064\n"
                         "attribute capability_major {}\nattribute capability_minor {}\ndone\n",
                         library, setup.cuda, setup.gpu, setup.capability / 10,
                         setup.capability % 10)};
}

void break_driver(MemoryHost& host, int code) {
  std::string& answer = host.driver_answer.out;
  answer = answer.substr(0, answer.find("device ")) + fmt::format("error {} it failed\n", code);
}

void install_toolkit(MemoryHost& host, const ToolkitSetup& setup) {
  const std::string release = setup.version.substr(0, setup.version.rfind('.'));
  host.add_program(setup.root + "/bin/nvcc", [setup, release](const Command& command) -> Outcome {
    const std::string& option = command.words.at(1);
    if (option == "--version") {
      return {.out = fmt::format("nvcc: NVIDIA (R) Cuda compiler driver\n"
                                 "Cuda compilation tools, release {}, V{}\n",
                                 release, setup.version)};
    }
    if (option == "--list-gpu-code" && !setup.gpu_code.empty()) {
      return {.out = replace_all(setup.gpu_code, " ", "\n")};
    }
    return {.status = 1,
            .err = fmt::format("#$ _HERE_={0}/bin\n#$ INCLUDES=\"-I{0}/bin/../include\"\n"
                               "nvcc fatal   : Unknown option\n",
                               setup.root)};
  });
  host.add_file(setup.root + "/include/crt/host_config.h",
                fmt::format("#if __GNUC__ > {0}\n\n#error -- unsupported GNU version! gcc versions "
                            "later than {0} are not supported!\n\n#endif\n",
                            setup.gcc_max));
  const std::string runtime = setup.root + "/lib64/libcudart.so";
  host.add_file(runtime + "." + setup.version);
  required(host.make_link(runtime, runtime + "." + setup.version));
}

void install_gcc(MemoryHost& host, const std::string& path, int major, int glibc_minor) {
  const auto compiler = printing(
      fmt::format("#define __GNUC__ {}\n#define __GNUC_MINOR__ 4\n#define __GNUC_PATCHLEVEL__ 0\n"
                  "#define __GLIBC__ 2\n#define __GLIBC_MINOR__ {}\n",
                  major, glibc_minor));
  host.add_program(path, compiler);
  if (path.ends_with("/g++")) {
    host.add_program(path::parent(path) + "/gcc", compiler);
  }
}

void install_cmake(MemoryHost& host, const std::string& version) {
  host.add_program("/usr/bin/cmake", printing("cmake version " + version + "\n"));
}

std::vector<std::string> problems_in(const std::vector<Finding>& findings) {
  std::vector<std::string> ids;
  for (const Finding& finding : findings) {
    if (finding.severity != Severity::note) {
      ids.push_back(finding.id);
    }
  }
  return ids;
}

std::string words_of(const Finding& finding) {
  std::string words = finding.summary + "\n" + join(finding.evidence, "\n");
  for (const Fix& fix : offered_fixes(finding)) {
    words += "\n" + fix.summary + "\n" + fix.command;
  }
  return words;
}

}  // namespace cuready::test
