#include "host/folders.hpp"

#include <gmock/gmock.h>

namespace cuready::test {
namespace {

TEST(Folders, FollowCureadyHomeThenXdg) {
  HostFacts facts{
      .working_directory = "/w",
      .environment = {{"HOME", "/h"}, {"XDG_CACHE_HOME", "/c"}, {"XDG_DATA_HOME", "rel"}}};
  EXPECT_EQ(folders_of(facts).cache, "/c/cuready");
  EXPECT_EQ(folders_of(facts).data, "/h/.local/share/cuready");
  facts.environment["CUREADY_HOME"] = "state/";
  EXPECT_EQ(folders_of(facts).toolchains(), "/w/state/toolchains");
}

}  // namespace
}  // namespace cuready::test
