#include "binaries/loader.hpp"

#include <gmock/gmock.h>

#include <map>

#include "compat/library_names.hpp"
#include "util/path.hpp"

namespace cuready::test {
namespace {

class Loader : public testing::Test {
 protected:
  void install(const std::string& file, inspect::Linkage linkage = {}, std::string cpu = "x86_64") {
    disk[file] = {.cpu = std::move(cpu), .linkage = std::move(linkage)};
  }

  [[nodiscard]] std::vector<inspect::LibraryLoad> trace() const {
    const auto look_up = [this](const std::vector<std::string>& paths) {
      std::vector<std::optional<inspect::BinaryHeaders>> headers;
      for (const std::string& file : paths) {
        const auto found = disk.find(path::normalise(file));
        headers.push_back(found == disk.end() ? std::nullopt : std::optional(found->second));
      }
      return headers;
    };
    return inspect::trace_loader(program, "/app/bin/run", machine, look_up);
  }

  [[nodiscard]] Finding first_finding(const std::string& file = "run") const {
    return inspect::check_libraries({.binaries = {program}}, file, trace()).at(0);
  }

  inspect::Binary program{.cpu = "x86_64", .linkage = {.needed = {"libcudart.so.12", "libc.so.6"}}};
  Inventory machine;
  std::map<std::string, inspect::BinaryHeaders> disk;
};

TEST_F(Loader, RpathComesBeforeTheVariableAndRunpathAfterIt) {
  for (const char* directory : {"/app/lib", "/env", "/system"}) {
    install(std::string(directory) + "/libcudart.so.12");
  }
  machine.libraries = {{.path = "/system/libcudart.so.12", .on_loader_path = true}};
  EXPECT_EQ(trace().at(0).path, "/system/libcudart.so.12");
  program.linkage.runpath = {"${ORIGIN}/../lib"};
  EXPECT_EQ(trace().at(0).source, inspect::LibrarySource::runpath);
  machine.environment["LD_LIBRARY_PATH"] = "/nowhere:/env";
  program.linkage.rpath = {"$ORIGIN/../lib"};
  EXPECT_EQ(trace().at(0).path, "/env/libcudart.so.12");
  program.linkage.runpath.clear();
  EXPECT_EQ(trace().at(0).path, "/app/lib/libcudart.so.12");
}

TEST_F(Loader, OnlyAnRpathServesTheLibrariesThatItLeadsTo) {
  install("/app/lib/libmine.so", {.needed = {"libcublas.so.12", "libmine.so"}});
  install("/app/lib/libcublas.so.12");
  program.linkage = {.needed = {"libmine.so"}, .rpath = {"/app/lib"}};
  EXPECT_EQ(trace().at(0).source, inspect::LibrarySource::rpath);
  EXPECT_EQ(trace().at(0).needed_by, "libmine.so");
  std::swap(program.linkage.rpath, program.linkage.runpath);
  EXPECT_EQ(trace().at(0).source, inspect::LibrarySource::missing);
}

TEST_F(Loader, PassesOverALibraryForAnotherCpu) {
  install("/arm/libcudart.so.12", {}, "aarch64");
  install("/env/libcudart.so.12");
  machine.environment["LD_LIBRARY_PATH"] = "/arm:/env";
  EXPECT_EQ(trace().at(0).path, "/env/libcudart.so.12");
}

TEST_F(Loader, TellsAnotherVersionFromACopyOffThePath) {
  machine.libraries = {{.path = "/system/libcudart.so.13", .on_loader_path = true}};
  EXPECT_EQ(first_finding().id, "cuda-soname-other-version");
  EXPECT_THAT(first_finding().summary, testing::HasSubstr("only libcudart.so.13"));
  machine.libraries.push_back({.path = "/opt/cuda/lib/libcudart.so.12"});
  EXPECT_EQ(first_finding().summary,
            "libcudart.so.12 is in /opt/cuda/lib, where the loader does not look");
}

TEST_F(Loader, KnowsTheDriverItsStubAndCudnn) {
  program.linkage.needed = {"libcudnn.so.8"};
  EXPECT_EQ(first_finding().id, "cudnn-not-installed");
  program.linkage = {.needed = {"libcuda.so.1"}, .rpath = {"/cuda/stubs"}};
  EXPECT_EQ(first_finding().id, "no-driver-present");
  install("/cuda/stubs/libcuda.so.1");
  EXPECT_EQ(first_finding().id, "stub-libcuda-loaded");
}

TEST_F(Loader, APythonExtensionMayFindItsLibrariesAlreadyLoaded) {
  program.format = inspect::Format::elf_shared_library;
  EXPECT_EQ(first_finding("libk.so").severity, Severity::error);
  EXPECT_EQ(first_finding("k.cpython-311-x86_64-linux-gnu.so").severity, Severity::warning);
}

TEST(LibraryNames, KnowsNvidiasFromLookAlikes) {
  for (const char* name : {"libcuda.so.1", "libcublasLt.so.12", "libcudart-d0da41ae.so.11.0",
                           "cudart64_110.dll", "nvcuda.dll", "libcudnn_ops_infer.so.8"}) {
    EXPECT_TRUE(is_cuda_library(name)) << name;
  }
  for (const char* name :
       {"libcurl.so.4", "libcups.so.2", "libtorch_cuda.so", "libcuda_utils.so"}) {
    EXPECT_FALSE(is_cuda_library(name)) << name;
  }
}

}  // namespace
}  // namespace cuready::test
