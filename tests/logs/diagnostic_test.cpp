#include <fmt/format.h>
#include <gmock/gmock.h>

#include "logs/diagnostic_reader.hpp"
#include "support/locations.hpp"
#include "support/sandbox.hpp"
#include "util/regex.hpp"
#include "util/toml.hpp"

namespace cuready {
namespace {

Diagnostic diagnostic_in(std::string_view log) {
  return read_diagnostics(log, [](std::string_view path, auto) { return std::string(path); }).at(0);
}

TEST(Diagnostics, AreTheSameInEachCompilersWords) {
  for (const char* log : {
           "a.cu(3): error: identifier \"half_t\" is undefined",
           "a.cu:3:7: error: ‘half_t’ was not declared in this scope; did you mean ‘half’?",
           "a.cu:3:7: error: use of undeclared identifier 'half_t'",
           "12>a.cu(3,7): error C2065: 'half_t': undeclared identifier\r\n",
           "#8 1.234 \x1B[01ma.cu:3:7:\x1B[m \x1B[31merror: \x1B[m'half_t' does not name a type",
       }) {
    const Diagnostic diagnostic = diagnostic_in(log);
    EXPECT_EQ(diagnostic.kind, kinds::undeclared) << log;
    EXPECT_EQ(fmt::format("{}:{} {}", diagnostic.path, diagnostic.line, diagnostic.name),
              "a.cu:3 half_t");
    EXPECT_THAT(diagnostic.quoted, testing::ElementsAre("half_t"));
  }
  EXPECT_EQ(diagnostic_in("a.cu:3:7: error: x").column, 7U);
}

TEST(Diagnostics, TakeNoKindFromTheSourceLineThatIsQuoted) {
  EXPECT_EQ(diagnostic_in("a.cu(3): error: oops\n    puts(\"x was not declared\");\n").kind,
            DiagnosticKind{});
}

TEST(Diagnostics, HaveWordingsForEveryKindThatTheCodeNames) {
  const toml::table specific = embedded_toml("data/log_rules/diagnostics.toml");
  const toml::table general = embedded_toml("data/log_rules/forms.toml");
  const std::string header = test::read_text(test::source_path("src/logs/diagnostic_kinds.hpp"));
  const auto declarations = Regex(R"re(DiagnosticKind (\w+)\{\s*"(\w+)"\})re").search_all(header);
  ASSERT_GT(declarations.size(), 50U);
  for (const Match& kind : declarations) {
    EXPECT_EQ(kind[1], kind[2]);
    EXPECT_TRUE(specific["forms"][kind[2]] || general["forms"][kind[2]] ||
                kind[2] == kinds::register_count.form)
        << kind[2];
  }
}

}  // namespace
}  // namespace cuready
