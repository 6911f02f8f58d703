#include "commands/port/engine/engine.hpp"

#include <gmock/gmock.h>

#include <array>

namespace cuready::port {
namespace {

using testing::ElementsAre;
using testing::Field;

/// Replaces each `from` in the file "f".
Changes substitute(const RuleContext& context, std::string_view from, const std::string& to,
                   Grade grade = Grade::exact) {
  const std::string& bytes = context.tree.find("f")->bytes;
  Changes changes;
  for (auto at = bytes.find(from); at != std::string::npos; at = bytes.find(from, at + 1)) {
    changes.push_back({.grade = grade,
                       .path = "f",
                       .offset = at,
                       .message = to,
                       .edits = {{"f", at, at + from.size(), to}}});
  }
  return changes;
}

PortOutcome run_on_text(const std::vector<PortRule>& rules, const std::string& bytes,
                        EngineOptions options = {},
                        const std::vector<Diagnostic>& diagnostics = {}) {
  SourceTree tree;
  tree.put("f", bytes);
  return run_rules(rules, tree, {.cuda = {13}, .archs = {{90}}}, diagnostics, options);
}

TEST(Engine, AnOverlappedChangeIsAskedForAgain) {
  const PortOutcome outcome =
      run_on_text({{"wide", [](const RuleContext& c) { return substitute(c, "abc", "[b]"); }},
                   {"narrow", [](const RuleContext& c) { return substitute(c, "b", "X"); }}},
                  "abc b");
  EXPECT_EQ(outcome.files.at(0).before, "abc b");
  EXPECT_EQ(outcome.files.at(0).after, "[X] X");
}

TEST(Engine, ANewLineGoesAboveAPrefixAtTheSamePlace) {
  const PortRule declare{
      "declare", [](const RuleContext& c) {
        const std::string& bytes = c.tree.find("f")->bytes;
        const std::size_t at = bytes.find("int x");
        if (bytes.find("static") != std::string::npos) {
          return Changes{};
        }
        return Changes{
            {.path = "f", .edits = {{"f", at, at, "static "}, {"f", at, at, "#include <b>\n"}}}};
      }};
  for (const std::string start : {"", "\xEF\xBB\xBF", "#include <a>\n"}) {
    EXPECT_EQ(run_on_text({declare}, start + "int x;\n").files.at(0).after,
              start + "#include <b>\nstatic int x;\n");
  }
}

TEST(Engine, ExactOnlyListsAReviewChangeWithoutApplyingIt) {
  const PortOutcome outcome = run_on_text(
      {{"sure", [](const RuleContext& c) { return substitute(c, "a", "A"); }},
       {"likely", [](const RuleContext& c) { return substitute(c, "b", "B", Grade::review); }}},
      "a\nb", {.exact_only = true});
  EXPECT_EQ(outcome.files.at(0).after, "A\nb");
  EXPECT_THAT(outcome.notes,
              ElementsAre(Field(&Note::applied, true), Field(&Note::applied, false)));
}

TEST(Engine, NotesGiveTheirLineInBothTrees) {
  const PortOutcome outcome = run_on_text(
      {{"grow", [](const RuleContext& c) { return substitute(c, "a", "1\n2\n3"); }},
       {"tell", [](const RuleContext& c) { return substitute(c, "z", "", Grade::manual); }}},
      "a\r\nz\r\n");
  EXPECT_EQ(outcome.files.at(0).after, "1\r\n2\r\n3\r\nz\r\n");
  EXPECT_EQ(outcome.notes.at(1).line, 2U);
  EXPECT_EQ(outcome.notes.at(1).ported_line, 4U);
}

TEST(Engine, DiagnosticsFollowTheirLine) {
  const PortRule tell{"tell", [](const RuleContext& c) {
                        return Changes{{.grade = Grade::manual,
                                        .path = "other",
                                        .message = std::to_string(c.diagnostics.front().line)}};
                      }};
  const PortOutcome outcome =
      run_on_text({{"grow", [](const RuleContext& c) { return substitute(c, "a", "\n\n"); }}, tell},
                  "a\nz\n", {}, {{.path = "f", .line = 2}});
  EXPECT_EQ(outcome.notes.back().message, "4");
}

TEST(Engine, ARuleThatNeverSettlesIsStoppedAndReported) {
  const PortOutcome outcome = run_on_text(
      {{"endless", [](const RuleContext& c) { return substitute(c, "a", "-a"); }}}, "a");
  EXPECT_THAT(outcome.notes, testing::Contains(Field(&Note::grade, Grade::manual)));
}

TEST(Engine, AChangeWithOneBadEditIsNotAppliedAtAll) {
  const PortRule broken{
      "broken", [](const RuleContext&) {
        return Changes{{.path = "f", .edits = {{"f", 0, 1, "x"}, {"f", 5, 9, "y"}}}};
      }};
  const PortOutcome outcome = run_on_text({broken}, "ab");
  EXPECT_TRUE(outcome.files.empty());
  EXPECT_THAT(outcome.notes, ElementsAre(Field(&Note::grade, Grade::manual)));
}

}  // namespace
}  // namespace cuready::port
