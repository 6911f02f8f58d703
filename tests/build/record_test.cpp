#include <gmock/gmock.h>

#include "build/record.hpp"
#include "build/source_needs.hpp"

namespace cuready::build {
namespace {

using testing::ElementsAre;

TEST(BuildRecord, ReadsWhatVersionOneStored) {
  const BuildRecord record{.key = "0123456789abcdef",
                           .inputs = {"/p/a \"b\".cu"},
                           .inputs_state = "fedcba9876543210",
                           .programs = {"/cache/bin/a"}};
  EXPECT_EQ(parse_build_record(R"(version = 1
key = "0123456789abcdef"
programs = ["/cache/bin/a"]
inputs_state = "fedcba9876543210"
inputs = ["/p/a \"b\".cu"]
)"),
            record);
  EXPECT_EQ(parse_build_record(format_build_record(record)), record);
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
