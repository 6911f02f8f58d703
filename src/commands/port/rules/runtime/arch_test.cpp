// A ladder of `#if __CUDA_ARCH__ == ...` that names the GPUs of its day sends every later one to
// its last rung, which was written for the oldest. The host's tests of `major` then no longer
// agree.

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "commands/port/rules/rules.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "commands/port/syntax/edits.hpp"
#include "commands/port/syntax/syntax.hpp"

namespace cuready::port::rules {
namespace {

constexpr std::string_view arch_macro = "__CUDA_ARCH__";

/// The conditions of one `#if` and its `#elif`s.
struct Ladder {
  std::vector<TokenSpan> rungs;
  bool has_default = false;
  bool refuses_others = false;
};

std::vector<Ladder> ladders_in(const CodeFile& file) {
  std::vector<Ladder> ladders;
  std::vector<Ladder> open;
  for (const Token hash : file.directives()) {
    const Token keyword = hash.next();
    if (keyword.text().starts_with("if")) {
      open.emplace_back();
    }
    if (open.empty()) {
      continue;
    }
    if (keyword.is_any({"if", "elif"})) {
      open.back().rungs.push_back(TokenSpan::rest(keyword.next()));
    }
    open.back().has_default = open.back().has_default || keyword.is("else");
    open.back().refuses_others =
        open.back().refuses_others || (open.back().has_default && keyword.is("error"));
    if (keyword.is("endif")) {
      ladders.push_back(std::move(open.back()));
      open.pop_back();
    }
  }
  return ladders;
}

MaybeNumber holds_for(TokenSpan rung, std::int64_t arch) {
  std::vector<std::string_view> tokens;
  std::ranges::transform(rung, std::back_inserter(tokens), &Token::text);
  return evaluate_condition(tokens, {{std::string(arch_macro), arch}});
}

bool takes_generation(TokenSpan rung, std::int64_t major) {
  for (std::int64_t minor = 0; minor < 10 && major < 100; ++minor) {
    if (holds_for(rung, major * 100 + minor * 10).value_or(0) != 0) {
      return true;
    }
  }
  return false;
}

/// The newest architecture before `limit` that takes one of the rungs.
struct TopRung {
  std::size_t position = 0;
  std::int64_t arch = 0;
};

std::optional<TopRung> top_rung(const Ladder& ladder, std::int64_t limit) {
  constexpr std::int64_t first_arch = 100;
  for (std::int64_t arch = limit; arch >= first_arch; arch -= 10) {
    for (std::size_t position = 0; position < ladder.rungs.size(); ++position) {
      const MaybeNumber holds = holds_for(ladder.rungs[position], arch);
      if (!holds || (holds != 0 && arch == limit)) {
        return std::nullopt;
      }
      if (holds != 0) {
        return TopRung{position, arch};
      }
    }
  }
  return std::nullopt;
}

/// How the tree's host code tells generations apart.
struct HostTests {
  /// The lowest generations from which it treats all alike: the 6 of `major >= 6`.
  std::vector<std::int64_t> open_ends;
  /// Whether it names generations one by one, as the ladder does.
  std::vector<std::int64_t> named;
};

HostTests host_tests(const CodeIndex& code) {
  HostTests tests;
  for (const Token use : code.find("major")) {
    const MaybeNumber number = integer_literal(use.next().next().text());
    if (number && use.next().is_any({">=", "<", ">", "<="})) {
      tests.open_ends.push_back(*number + (use.next().is_any({">", "<="}) ? 1 : 0));
    } else if (number && use.next().is("==")) {
      tests.named.push_back(*number);
    }
  }
  return tests;
}

std::optional<Change> extend(const Ladder& ladder, const HostTests& host, std::int64_t target) {
  // A rung such as `< 600` or `!defined` says itself which GPUs it leaves to the default.
  const auto names_its_gpus = [](TokenSpan rung) {
    return holds_for(rung, 100) == 0 || rung.has("==");
  };
  const auto top =
      std::ranges::all_of(ladder.rungs, names_its_gpus) ? top_rung(ladder, target) : std::nullopt;
  if (!top) {
    return std::nullopt;
  }
  const std::int64_t generation = top->arch / 100;
  const TokenSpan rung = ladder.rungs[top->position];
  const bool host_goes_on =
      !host.open_ends.empty() && takes_generation(rung, std::ranges::max(host.open_ends));
  const bool descends = ladder.rungs.size() > 1 && (top->position == 0 || !ladder.has_default);
  if (!host_goes_on && !descends && !ladder.refuses_others) {
    return std::nullopt;
  }
  if (!host_goes_on && ladder.has_default && !ladder.refuses_others &&
      std::ranges::count(host.named, generation) > 0) {
    return change_at(
        rung.first(), Grade::hazard,
        fmt::format("this test and the host's tests of `major` name GPUs up to sm_{}, "
                    "so a later one gets the choice for the oldest; check that it fits",
                    top->arch / 10));
  }
  return change_at(rung.first(), Grade::review,
                   fmt::format("this test names GPUs up to sm_{}, and would send later ones to its "
                               "default; assumes that they should make the newest GPU's choice",
                               top->arch / 10),
                   {insert_after(rung.last(), fmt::format(" || {} > {}", arch_macro, top->arch))});
}

}  // namespace

Changes arch_test(const RuleContext& context) {
  Changes changes;
  const std::int64_t target = std::ranges::max(context.target.archs, {}, &Arch::number).number * 10;
  const HostTests host = host_tests(context.code);
  for (const CodeFile* file : context.code.files_with(arch_macro)) {
    for (const Ladder& ladder : ladders_in(*file)) {
      const auto tests_arch = [](TokenSpan rung) { return rung.has(arch_macro); };
      if (ladder.rungs.empty() || !std::ranges::all_of(ladder.rungs, tests_arch)) {
        continue;
      }
      if (auto change = extend(ladder, host, target)) {
        changes.push_back(std::move(*change));
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::rules
