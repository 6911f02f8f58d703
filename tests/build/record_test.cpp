#include <gmock/gmock.h>

#include "build/record.hpp"
#include "build/source_needs.hpp"
#include "support/locations.hpp"
#include "support/sandbox.hpp"

namespace cuready::build {
namespace {

using testing::ElementsAre;

/// Each file was written by the first release, for that kind of build.
TEST(BuildRecord, ReadsWhatVersionOneStored) {
  const auto stored = [](const std::string& name) {
    return parse_build_record(
        test::read_text(test::source_path("tests/build/fixtures/records/" + name)));
  };
  EXPECT_EQ(stored("make.toml"),
            (BuildRecord{.key = "2492328fc3f9815f", .programs = {"/tmp/rec/make/app"}}));
  EXPECT_EQ(stored("cmake.toml"), (BuildRecord{.key = "5d7ecc74f8b37ff0",
                                               .programs = {"/tmp/rec/cmake/build/cuready/app"}}));
  const BuildRecord source{.key = "53fda34cafb83ea1",
                           .inputs = {"/tmp/rec/lone/k.cu", "/tmp/rec/lone/my \"b\".h"},
                           .inputs_state = "e262e80dac54bc4f",
                           .programs = {"/tmp/rec/state/cache/builds/7baebda6785682c9/bin/k"}};
  EXPECT_EQ(stored("source.toml"), source);
  EXPECT_EQ(parse_build_record(format_build_record(source)), source);
}

TEST(BuildRecord, OneThatIsDamagedOrNewerIsNone) {
  EXPECT_FALSE(parse_build_record("version = 2"));
  EXPECT_FALSE(parse_build_record("version = "));
}

TEST(SourceNeeds, ReadsNvccsRule) {
  EXPECT_THAT(parse_dependencies("k.o : my\\ k.cu \\\r\n    /usr/include/a.h \\\n    /b.h\n"),
              ElementsAre("/b.h", "/usr/include/a.h", "my k.cu"));
}

TEST(SourceNeeds, LinksTheDriverOnlyIfItIsCalled) {
  EXPECT_THAT(flags_for_source({"/i/cuda.h"}, "cuCadd(a, b); cudaMemcpy();"), ElementsAre());
  EXPECT_THAT(flags_for_source({"/i/cuda.h", "/i/nvrtc.h"}, "cuInit (0);"),
              ElementsAre("-lnvrtc", "-lcuda"));
}

TEST(SourceNeeds, TurnsOnWhatTheTextUses) {
  EXPECT_THAT(flags_for_source({}, "#pragma omp parallel\nf([=] __device__(int) {});"),
              ElementsAre("-Xcompiler=-fopenmp", "--expt-extended-lambda"));
}

}  // namespace
}  // namespace cuready::build
