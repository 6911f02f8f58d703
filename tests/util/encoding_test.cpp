#include "util/encoding.hpp"

#include <gtest/gtest.h>

namespace cuready {
namespace {

using namespace std::string_view_literals;

TEST(DecodeText, ReadsTextAsEditorsSaveIt) {
  EXPECT_EQ(decode_text("\uFEFFcafé"), "café");
  EXPECT_EQ(decode_text("\xFF\xFE"
                        "a\0\xE9\0"sv),
            "aé");
  EXPECT_EQ(decode_text("\xFE\xFF\0a\xD8\x3D\xDE\x00"sv), "a😀");
  EXPECT_EQ(decode_text("\x91sm_35\x92 is gone"), "‘sm_35’ is gone");
  EXPECT_EQ(decode_text(""), "");
}

TEST(DecodeText, GoesOnAfterADamagedCharacter) {
  EXPECT_EQ(decode_text("\xFF\xFE\x3D\xD8"
                        "a\0b"sv),
            "\uFFFDa\uFFFD");
}

}  // namespace
}  // namespace cuready
