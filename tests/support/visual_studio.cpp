#include "support/visual_studio.hpp"

#include <fmt/format.h>

#include "model/visual_studio.hpp"
#include "support/required.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::test {
namespace {

constexpr std::string_view instance_records =
    "C:/ProgramData/Microsoft/VisualStudio/Packages/_Instances";

/// A record differs from vswhere's entry in how it names the product.
Outcome answer_as_vswhere(const MemoryHost& host, const Command& command) {
  std::vector<std::string> entries;
  for (const FileInfo& file :
       required(host.ask(FindFiles{std::string(instance_records), "*/state.json"}))) {
    const std::string record = required(host.contents(file.path));
    if (has(command.words, "-products") || !contains(record, "BuildTools")) {
      entries.push_back(
          replace_all(replace_all(record, R"("product": {"id")", R"("productId")"), "}}", "}"));
    }
  }
  return {.out = "[" + join(entries, ",\r\n") + "]\r\n"};
}

}  // namespace

std::string install_visual_studio(MemoryHost& host, const StudioSetup& setup) {
  VisualStudio studio{.root = setup.root, .version = required(Version::parse(setup.version))};
  const int release = studio.version.part(0);
  if (studio.root.empty()) {
    studio.root =
        fmt::format("C:/Program Files{}/Microsoft Visual Studio/{}/{}",
                    release < 17 || setup.edition == "BuildTools" ? " (x86)" : "",
                    release < 18 ? visual_studio_year(studio.version) : "18", setup.edition);
  }
  host.add_file(fmt::format("{}/{}{}/state.json", instance_records, setup.edition, release),
                fmt::format(R"({{"installationPath": "{}", "installationVersion": "{}", )"
                            R"("product": {{"id": "Microsoft.VisualStudio.Product.{}"}}}})",
                            replace_all(studio.root, "/", R"(\\)"), setup.version, setup.edition));
  const std::string installer = "C:/Program Files (x86)/Microsoft Visual Studio/Installer";
  host.add_file(installer + "/setup.exe");
  host.add_program(installer + "/vswhere.exe",
                   [&host](const Command& command) { return answer_as_vswhere(host, command); });
  host.add_file(studio.root + "/Common7/Tools/VsDevCmd.bat");
  if (setup.toolsets.empty()) {
    return studio.root;
  }
  host.add_file("C:/Program Files (x86)/Windows Kits/10/Include/10.0.19041.0/ucrt/corecrt.h");
  host.add_file(studio.build_customizations(release) + "/masm.props");
  host.add_file(studio.root + "/VC/Auxiliary/Build/Microsoft.VCToolsVersion.default.txt",
                setup.toolsets.front() + "\r\n");
  for (const std::string& toolset : setup.toolsets) {
    add_toolset(host, studio.root, toolset);
  }
  return studio.root;
}

void add_toolset(MemoryHost& host, const std::string& studio, const std::string& toolset) {
  for (const char* cpus : {"Hostx64/x64", "Hostx64/x86", "Hostx86/x64", "Hostx86/x86"}) {
    host.add_program(fmt::format("{}/VC/Tools/MSVC/{}/bin/{}/cl.exe", studio, toolset, cpus),
                     [](const Command&) { return Outcome{}; });
  }
}

std::string install_windows_cuda(MemoryHost& host, const std::string& version, int refused_msvc) {
  const std::string release = version.substr(0, version.rfind('.'));
  std::string root = "C:/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v" + release;
  host.add_program(root + "/bin/nvcc.exe", [=](const Command& command) -> Outcome {
    if (command.words.at(1) != "--version") {
      return {.status = 1, .err = "nvcc fatal   : Cannot find compiler 'cl.exe' in PATH\r\n"};
    }
    return {.out = fmt::format("Cuda compilation tools, release {}, V{}\r\n", release, version)};
  });
  host.add_file(root + "/include/crt/host_config.h",
                fmt::format("#if _MSC_VER < 1910 || _MSC_VER >= {}\r\n\r\n"
                            "#error -- unsupported Microsoft Visual Studio version!\r\n#endif\r\n",
                            refused_msvc));
  host.add_file(root + "/lib/x64/cudart_static.lib");
  for (const std::string& name :
       {"CUDA " + release + ".props", "CUDA " + release + ".targets", "CUDA " + release + ".xml",
        "Nvda.Build.CudaTasks.v" + release + ".dll"}) {
    host.add_file(path::join(root + "/extras/visual_studio_integration/MSBuildExtensions", name),
                  "the bytes of " + name);
  }
  const std::string native = path::to_windows(root);
  Environment& environment = host.machine.environment;
  environment["CUDA_PATH"] = environment["CUDA_PATH_V" + replace_all(release, ".", "_")] = native;
  environment["PATH"] = native + R"(\bin;)" + environment["PATH"];
  host.add_registry_value("HKLM/SOFTWARE/NVIDIA Corporation/GPU Computing Toolkit/CUDA/v" + release,
                          "InstallDir", native);
  return root;
}

void integrate(MemoryHost& host, const std::string& toolkit, const std::string& folder) {
  for (const FileInfo& file :
       required(host.ask(FindFiles{toolkit, "extras/visual_studio_integration/*/*"}))) {
    host.add_file(path::join(folder, path::file_name(file.path)),
                  required(host.contents(file.path)));
  }
}

void plug_windows_gpu(MemoryHost& host, const std::string& device_id, const std::string& service,
                      const std::string& driver_version) {
  const std::string display = "{4d36e968-e325-11ce-bfc1-08002be10318}";
  const std::string card = "HKLM/SYSTEM/CurrentControlSet/Enum/PCI/VEN_10DE&DEV_" + device_id +
                           "&SUBSYS_12A410DE&REV_A1/4&1a2b3c&0&0008";
  host.add_registry_value(card, "ClassGUID", display);
  host.add_registry_value(card, "Service", service);
  host.add_registry_value(card, "Driver", display + R"(\0001)");
  host.add_registry_value(card, "LocationInformation",
                          "@pci.sys,#65536;PCI bus %1, device %2, function %3;(10,0,0)");
  host.add_registry_value(card + "/Control", "ActiveService", service);
  host.add_registry_value("HKLM/SYSTEM/CurrentControlSet/Control/Class/" + display + "/0001",
                          "DriverVersion", driver_version);
}

void install_windows_driver(MemoryHost& host) {
  plug_windows_gpu(host, "1E07", "nvlddmkm", "31.0.15.5161");
  host.driver_answer = {
      .out =
          "library C:\\Windows\\system32\\nvcuda.dll\r\ncuda 12.4\r\n"
          "device NVIDIA GeForce RTX 2080 Ti\r\nmemory 11811160064\r\n"
          "attribute capability_major 7\r\nattribute capability_minor 5\r\ndone\r\n"};
}

}  // namespace cuready::test
