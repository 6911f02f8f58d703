#include <algorithm>
#include <array>
#include <map>

#include "commands/port/engine/build_log.hpp"
#include "commands/port/engine/engine.hpp"
#include "commands/port/report/report.hpp"
#include "commands/port/syntax/lexer.hpp"
#include "fuzz/target.hpp"
#include "project/build_files/piece.hpp"
#include "support/locations.hpp"
#include "support/required.hpp"
#include "support/sandbox.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::fuzz {
namespace {

/// A tree is one input: each file is a form feed, its path, a line feed, and its bytes.
constexpr char file_mark = '\f';
constexpr std::string_view log_name = "build.log";

void fuzz_lexer(std::string_view source) {
  std::size_t covered = 0;
  const auto require_gap_to = [&](std::size_t end) {
    require(covered <= end && end <= source.size(), "lexemes are in order, inside the text");
    std::string_view gap = without_bom(source.substr(covered, end - covered));
    // Compilers pass over control characters too.
    while (!gap.empty() && static_cast<unsigned char>(gap.front()) <= ' ') {
      gap.remove_prefix(1);
    }
    require(gap.empty() || gap.starts_with("//") || gap.starts_with("/*") || gap.starts_with('\\'),
            "only blanks, comments and splices lie between lexemes");
  };
  for (const port::Lexeme& lexeme : port::lex(source)) {
    require_gap_to(lexeme.begin);
    require(lexeme.begin < lexeme.end, "no lexeme is empty");
    covered = lexeme.end;
  }
  require_gap_to(source.size());
}

void fuzz_build_tokenisers(std::string_view text) {
  using namespace project;
  for (const auto tokenise :
       {tokenise_cmake, tokenise_make, tokenise_shell, tokenise_python, tokenise_xml}) {
    std::string joined;
    for (const Piece& piece : tokenise(text)) {
      joined += piece.text;
    }
    require(joined == text, "a build file's pieces joined are that file");
  }
}

/// Only paths that a listing of a real folder could give.
port::SourceTree tree_in(std::string_view input) {
  port::SourceTree tree;
  for (const std::string_view file : split(input, file_mark)) {
    const std::size_t end = file.find('\n');
    const std::string name(file.substr(0, end));
    if (end != std::string_view::npos && name == path::normalise(name) && name != "." &&
        !name.starts_with("..") && !path::is_absolute(name)) {
      tree.put(name, std::string(file.substr(end + 1)));
    }
  }
  return tree;
}

/// The input's size chooses, so that a mutation tries another target now and then.
const port::PortTarget& port_target_for(std::string_view input) {
  static const auto targets = std::to_array<port::PortTarget>({
      {.cuda = {13, 0}, .archs = {{90}}, .cmake = Version{4, 0}, .cudnn = Version{9, 0}},
      {.cuda = {13, 0}, .archs = {{75}}, .any_gpu = true, .toolkit_root = "/opt/cuda"},
      {.cuda = {12, 9}, .archs = {{61}, {120}}, .host_compiler = "/usr/bin/g++-13"},
      {.cuda = {10, 0}, .archs = {{75}}, .cudnn = Version{7, 4}},
  });
  return targets.at(input.size() % targets.size());
}

void fuzz_port(std::string_view input) {
  const port::SourceTree tree = tree_in(input);
  const port::SourceFile* log = tree.find(log_name);
  const std::vector<Diagnostic> errors =
      port::read_build_log(log != nullptr ? log->bytes : "", tree, "/project").errors;
  port::PortResult result{.directory = "/project", .target = port_target_for(input)};
  result.outcome = port::port_tree(tree, result.target, errors);
  require_printable(port_report(result, true));
  if (!result.outcome.files.empty()) {
    const port::SourceTree ported = port::ported_tree(tree, result.outcome);
    require(port::port_tree(ported, result.target).files.empty(), "a second port changes nothing");
  }
}

/// The before/ folder of each rule's fixture that is small enough to be quick.
Inputs fixture_trees() {
  constexpr std::size_t largest = 4096;
  constexpr std::string_view before = "/before/";
  const ListTree listing{.root = test::source_path("tests/commands/port/fixtures")};
  std::map<std::string, std::string> trees;
  for (const FileInfo& file : test::required(test::local_host().ask(listing))) {
    if (const std::size_t at = file.path.rfind(before); at != std::string::npos) {
      trees[file.path.substr(0, at)] +=
          file_mark + file.path.substr(at + before.size()) + "\n" + test::read_text(file.path);
    }
  }
  Inputs inputs;
  for (const auto& [folder, tree] : trees) {
    if (tree.size() <= largest) {
      inputs.push_back(tree);
    }
  }
  return inputs;
}

void fuzz_build_log(std::string_view log) {
  port::SourceTree tree;
  for (const char* name : {"kernel.cu", "src/kernel.cu", "Makefile", "CMakeLists.txt"}) {
    tree.put(name, "one\ntwo\n");
  }
  for (const Diagnostic& error : port::read_build_log(log, tree, "/project").errors) {
    require(error.line == 0 || !error.path.empty(), "an error with a line has a file");
  }
}

Inputs source_files() {
  return fixtures("commands/port/fixtures/programs");
}

Inputs build_files() {
  return fixtures("commands/port/fixtures/arch-flags");
}

}  // namespace

Targets port_targets() {
  return {
      {"lexer", fuzz_lexer, source_files, 200},
      {"build-tokenisers", fuzz_build_tokenisers, build_files, 200},
      {"build-log", fuzz_build_log, [] { return fixtures("logs/fixtures/logs"); }, 300},
      {"port", fuzz_port, fixture_trees, 300},
  };
}

}  // namespace cuready::fuzz
