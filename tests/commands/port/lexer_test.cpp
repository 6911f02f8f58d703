#include "commands/port/syntax/lexer.hpp"

#include <gmock/gmock.h>

#include "commands/port/syntax/condition.hpp"
#include "util/text.hpp"

namespace cuready::port {
namespace {

using testing::ElementsAre;

std::vector<std::string_view> lexeme_texts(std::string_view bytes) {
  std::vector<std::string_view> texts;
  for (const Lexeme& lexeme : lex(bytes)) {
    texts.push_back(bytes.substr(lexeme.begin, lexeme.end - lexeme.begin));
  }
  return texts;
}

TEST(Lexer, ReadsLaunchesAndNumbers) {
  EXPECT_THAT(lexeme_texts("k<<<1'000,1e-3f>>>(a->b)"),
              ElementsAre("k", "<<<", "1'000", ",", "1e-3f", ">>>", "(", "a", "->", "b", ")"));
}

TEST(Lexer, KeepsLiteralsWhole) {
  EXPECT_THAT(lexeme_texts(R"--(u8R"x(")" /*)x" L'\'' "a\"//" b)--"),
              ElementsAre(R"--(u8R"x(")" /*)x")--", R"(L'\'')", R"("a\"//")", "b"));
  EXPECT_THAT(lexeme_texts("#include <a//b.h>\nx<y>z"),
              ElementsAre("#", "include", "<a//b.h>", "x", "<", "y", ">", "z"));
}

TEST(Lexer, ASpliceContinuesAComment) {
  EXPECT_THAT(lexeme_texts("a // b \\ \r\n c\r\n d /* \n */ e"), ElementsAre("a", "d", "e"));
}

TEST(Lexer, AnUnclosedQuoteEndsWithItsLine) {
  EXPECT_THAT(lexeme_texts("it's\nnext"), ElementsAre("it", "'s", "next"));
}

TEST(Lexer, PassesOverTextInGbk) {
  EXPECT_THAT(lexeme_texts("\"\xB2\xE2\" /* \xCA\xD4 */ x"), ElementsAre("\"\xB2\xE2\"", "x"));
}

MaybeNumber condition_value(std::string_view words) {
  return evaluate_condition(split_words(words), {{"VERSION", 13000}, {"ABSENT", std::nullopt}});
}

TEST(Condition, KnowsWhatItCan) {
  EXPECT_EQ(condition_value("VERSION / 1000 - 1 == 0xCu"), 1);
  EXPECT_EQ(condition_value("defined ( ABSENT ) && OTHER"), 0);
  EXPECT_EQ(condition_value("OTHER || ABSENT < 600"), 1);
}

TEST(Condition, IsUnknownOtherwise) {
  for (const char* words : {"OTHER && 1", "! defined OTHER", "1 / 0", "CALL ( 1 )", "( 1", ""}) {
    EXPECT_EQ(condition_value(words), std::nullopt) << words;
  }
}

}  // namespace
}  // namespace cuready::port
