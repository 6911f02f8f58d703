#include <gmock/gmock.h>

#include "support/locations.hpp"
#include "support/sandbox.hpp"
#include "util/text.hpp"

// The real Make and CMake, whose recipes "compile" by copying a library that nvcc once made:
// $FOR_90 has code for sm_90 alone, and $FOR_75 runs on sm_75 and later.
namespace cuready::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class FreshBuild : public testing::Test {
 protected:
  void SetUp() override {
    sandbox.write_script(".cuda/bin/nvcc",
                         read_text(source_path("tests/end_to_end/fixtures/building/nvcc")));
    sandbox.write(".cuda/include/cuda_runtime.h", "");
    sandbox.write(".cuda/lib64/libcudart.so", "");
    sandbox.environment["CUDACXX"] = sandbox.path(".cuda/bin/nvcc");
    sandbox.environment["MAKEFLAGS"] = std::nullopt;
    sandbox.environment["FOR_90"] = source_path("tests/binaries/fixtures/cuda13_zstd.so");
    sandbox.environment["FOR_75"] = source_path("tests/binaries/fixtures/relocatable.so");
    sandbox.write("p/k.cu", "#include \"k.h\"\n__global__ void k() {}\n");
    sandbox.write("p/k.h", "#include \"deep.h\"\n");
    sandbox.write("p/deep.h", "");
  }

  void shell(const std::string& line) const {
    const Outcome outcome = sandbox.run({"sh", "-ec", "cd p; " + line});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }

  /// Makes all that is there older than what is written next, on a file system of any precision.
  void let_time_pass() const {
    shell("find . -type f -exec sh -c 'touch -r \"$1\" -d \"-1 minute\" \"$1\"' sh {} \\;");
  }

  [[nodiscard]] Outcome build(const std::string& arch) const {
    return sandbox.cuready({"build", "p", "--arch", arch});
  }

  [[nodiscard]] bool runs_on_75(const std::string& file) const {
    return sandbox.read(file) == read_text(source_path("tests/binaries/fixtures/relocatable.so"));
  }

  /// k.cu is compiled to k.o for the chosen GPU, and that is linked. No header is named.
  static constexpr std::string_view two_steps =
      "libk.so: k.o\n\tcp k.o $@\nk.o: k.cu\n\t@echo compiling\n\tcp \"$$FOR_$(CUDAARCHS)\" $@\n";

  Sandbox sandbox;
};

TEST_F(FreshBuild, WhatWasBuiltByHandForAnotherGpuIsCompiledAgain) {
  sandbox.write("p/Makefile", two_steps);
  shell("make CUDAARCHS=90");
  EXPECT_EQ(build("75").status, 0);
  EXPECT_TRUE(runs_on_75("p/libk.so"));
  EXPECT_THAT(build("75").out, Not(HasSubstr("compiling")));
}

TEST_F(FreshBuild, SoIsATargetWithNoPrerequisites) {
  sandbox.write("p/Makefile", "libk.so:\n\tcp \"$$FOR_$(CUDAARCHS)\" $@\n");
  shell("make CUDAARCHS=90");
  EXPECT_EQ(build("75").status, 0);
  EXPECT_TRUE(runs_on_75("p/libk.so"));
  EXPECT_FALSE(sandbox.exists("p/.cuready-withdrawn"));
}

TEST_F(FreshBuild, AnEditThatTheMakefileDoesNotTrackIsCompiled) {
  sandbox.write("p/Makefile", two_steps);
  sandbox.write("p/other.h", "");
  ASSERT_EQ(build("75").status, 0);
  for (const std::string file : {"deep.h", "Makefile"}) {
    let_time_pass();
    shell("echo >> " + file);
    EXPECT_THAT(build("75").out, HasSubstr("compiling")) << file;
  }
  let_time_pass();
  shell("echo >> other.h");
  EXPECT_THAT(build("75").out, Not(HasSubstr("compiling")));
}

TEST_F(FreshBuild, AHeaderThatEveryBuildWritesIsNoEdit) {
  sandbox.write("p/Makefile",
                "all: libk.so\n\tsleep 0.05; echo > deep.h\n" + std::string(two_steps));
  ASSERT_EQ(build("75").status, 0);
  EXPECT_THAT(build("75").out, Not(HasSubstr("compiling")));
}

TEST_F(FreshBuild, FlagsForAnotherGpuFailAndNothingIsRun) {
  sandbox.write("p/Makefile", "libk.so: k.cu\n\tcp \"$$FOR_90\" $@\n");
  for (int attempt = 0; attempt < 2; ++attempt) {
    const Outcome outcome = sandbox.cuready({"run", "p", "--arch", "75", "--", "echo", "ran"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr("[built-for-other-gpus]"));
  }
  EXPECT_EQ(build("90").status, 0);
}

TEST_F(FreshBuild, AVariantForEachGpuIsNoFault) {
  sandbox.write("p/Makefile", "all: k75.so k90.so\nk%.so: k.cu\n\tcp \"$$FOR_$*\" $@\n");
  EXPECT_EQ(build("75").status, 0);
}

TEST_F(FreshBuild, ACommandThatRemakesNothingFailsAndLosesNothing) {
  shell("cp \"$FOR_90\" libk.so; touch -d 2020-02-02 libk.so");
  for (int attempt = 0; attempt < 2; ++attempt) {
    const Outcome outcome = sandbox.cuready({"build", "p", "--arch", "75", "--", "true"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, HasSubstr("[nothing-recompiled]"));
  }
  shell("cmp libk.so \"$FOR_90\"; test \"$(date -r libk.so +%F)\" = 2020-02-02");
}

TEST_F(FreshBuild, AVendorsLibraryIsLeftAsItIsAndAskedAboutOnce) {
  sandbox.write("p/Makefile", two_steps);
  shell("mkdir vendor; cp \"$FOR_90\" vendor/libv.so; touch -d 2020-02-02 vendor/libv.so");
  EXPECT_EQ(build("75").status, 0);
  shell("test \"$(date -r vendor/libv.so +%F)\" = 2020-02-02");
  EXPECT_THAT(build("75").err, Not(HasSubstr("run again")));
}

TEST_F(FreshBuild, WhatAKilledBuildMovedAwayComesBack) {
  sandbox.write("p/Makefile", two_steps);
  sandbox.write("p/.cuready-withdrawn/bin/tool", "the only copy");
  EXPECT_EQ(build("75").status, 0);
  EXPECT_EQ(sandbox.read("p/bin/tool"), "the only copy");
}

TEST_F(FreshBuild, AnotherToolchainRemakesNoFileOfTheUsers) {
  sandbox.write("p/Makefile",
                "all: libk.so config.h results.csv\nconfig.h:\n\techo defaults > $@\n"
                "results.csv: libk.so\n\techo $(CUDAARCHS) > $@\n" +
                    std::string(two_steps));
  ASSERT_EQ(build("90").status, 0);
  let_time_pass();
  sandbox.write("p/config.h", "mine");
  sandbox.write("p/results.csv", "a week of work");
  EXPECT_THAT(build("75").out, HasSubstr("[both-versions-kept]"));
  EXPECT_TRUE(runs_on_75("p/libk.so"));
  EXPECT_EQ(sandbox.read("p/config.h"), "mine");
  EXPECT_EQ(sandbox.read("p/results.csv.kept"), "a week of work");
  EXPECT_THAT(build("90").out, Not(HasSubstr("[both-versions-kept]")));
}

TEST_F(FreshBuild, NothingIsRebuiltIfWhatItWouldOverwriteCannotBeSaved) {
  sandbox.write("p/Makefile", "results.csv: libk.so\n\techo new > $@\n" + std::string(two_steps));
  ASSERT_EQ(build("90").status, 0);
  let_time_pass();
  sandbox.write("p/results.csv", "a week of work");
  sandbox.write_script("full/cp", "echo 'No space left on device' >&2; exit 1");
  const Outcome outcome = sandbox.run(
      {"sh", "-c", "PATH=$PWD/full:$PATH exec \"$0\" build p --arch 75", built_path("cuready")});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out + outcome.err, HasSubstr("saved first: No space left on device"));
  EXPECT_EQ(sandbox.read("p/results.csv"), "a week of work");
}

TEST_F(FreshBuild, WhatAKilledRebuildOverwroteIsKeptByTheNextBuild) {
  sandbox.write("p/Makefile",
                "all: results.csv\nresults.csv: libk.so\n\techo new > $@\n"
                "\tif rm kill-me; then kill -9 $$(cat ../pid); fi\n" +
                    std::string(two_steps));
  ASSERT_EQ(build("90").status, 0);
  let_time_pass();
  sandbox.write("p/results.csv", "a week of work");
  sandbox.write("p/kill-me", "");
  const Outcome killed = sandbox.run(
      {"sh", "-c", "echo $$ > pid; exec \"$0\" build p --arch 75", built_path("cuready")});
  ASSERT_EQ(killed.ending, Ending::signalled);
  EXPECT_EQ(build("75").status, 0);
  EXPECT_EQ(sandbox.read("p/results.csv.kept"), "a week of work");
}

TEST_F(FreshBuild, AnExtensionWithoutItsKernelsIsNoSuccess) {
  sandbox.write("p/setup.py", "Extension = CUDAExtension if has_gpu() else CppExtension\n");
  const auto build_from = [&](const std::string& binary) {
    return sandbox.cuready(
        {"build", "p", "--", "sh", "-c", "cp " + binary + " _C.cpython-311-x86_64-linux-gnu.so"});
  };
  const Outcome outcome = build_from("/bin/echo");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("[built-without-gpu-code]"));
  EXPECT_EQ(build_from("\"$FOR_75\"").status, 0);
}

TEST_F(FreshBuild, ACMakeFolderKeepsResultsAndEditedSettings) {
  sandbox.write("p/settings.in", "defaults\n");
  sandbox.write("p/CMakeLists.txt",
                "cmake_minimum_required(VERSION 3.10)\nproject(p NONE)\n"
                "configure_file(settings.in settings.ini)\n"
                "add_custom_command(OUTPUT libk.so DEPENDS k.cu\n"
                "  COMMAND cp $ENV{FOR_$ENV{CUDAARCHS}} libk.so)\n"
                "add_custom_target(k ALL DEPENDS libk.so)\n");
  ASSERT_EQ(build("90").status, 0);
  sandbox.write("p/build/cuready/out/results.csv", "a week of work");
  sandbox.write("p/build/cuready/settings.ini", "mine\n");
  ASSERT_EQ(build("75").status, 0);
  EXPECT_TRUE(runs_on_75("p/build/cuready/libk.so"));
  EXPECT_EQ(sandbox.read("p/build/cuready/settings.ini.kept"), "mine\n");
  EXPECT_FALSE(sandbox.exists("p/build/cuready/CMakeCache.txt.kept"));

  ASSERT_EQ(sandbox.run({"mv", "p", "moved"}).status, 0);
  EXPECT_EQ(sandbox.cuready({"build", "moved", "--arch", "75"}).status, 0);
  EXPECT_EQ(sandbox.read("moved/build/cuready/out/results.csv"), "a week of work");
}

TEST_F(FreshBuild, ACMakeFolderWithAVersionOneRecordIsTakenUp) {
  sandbox.write("p/CMakeLists.txt", "cmake_minimum_required(VERSION 3.10)\nproject(p NONE)\n");
  sandbox.write("p/build/cuready/cuready-build.toml",
                read_text(source_path("tests/build/fixtures/records/cmake.toml")));
  sandbox.write("p/build/cuready/results.csv", "a week of work");
  EXPECT_EQ(build("75").status, 0);
  EXPECT_EQ(sandbox.read("p/build/cuready/results.csv"), "a week of work");
}

TEST_F(FreshBuild, APortCompilesAgainWhatItsEditsMadeStale) {
  sandbox.write("p/Makefile",
                "FLAGS = -gencode arch=compute_90,code=sm_90 -arch=sm_30\n"
                "libk.so: k.cu\n\tcp \"$$FOR_$(if $(findstring 75,$(FLAGS)),75,90)\" $@\n");
  shell("make");
  const Outcome outcome = sandbox.cuready({"port", "p", "--arch", "75", "--", "make"});
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_TRUE(runs_on_75("p/libk.so"));
}

TEST_F(FreshBuild, APortWhoseProductCannotRunHasFailed) {
  sandbox.write("p/Makefile", "libk.so: k.cu\n\tcp \"$$FOR_90\" $@\n");
  const Outcome outcome = sandbox.cuready({"port", "p", "--arch", "75", "--", "make"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("[built-for-other-gpus]"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("succeeded")));
}

}  // namespace
}  // namespace cuready::test
