#include "verification/analysis/text.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "util/text.hpp"
#include "verification/analysis/line_tokens.hpp"

namespace cuready::verification {
namespace {

struct NumberedLine {
  std::string_view text;
  std::size_t number = 0;
};
using NumberedLines = std::vector<NumberedLine>;

NumberedLines lines_to_compare(std::string_view text, const TextRule& rule) {
  NumberedLines lines;
  std::size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (!trim(line).empty() && std::ranges::none_of(rule.ignored, [&](const Regex& pattern) {
          return pattern.search(line).has_value();
        })) {
      lines.push_back({line, number});
    }
  }
  return lines;
}

/// Threads print in any order. If the references show that, every run's lines are sorted.
void sort_if_order_varies(std::vector<NumberedLines>& references,
                          std::vector<NumberedLines>& subjects) {
  const auto sorted = [](NumberedLines lines) {
    std::ranges::stable_sort(lines, {}, &NumberedLine::text);
    return lines;
  };
  const auto differences = [](const NumberedLines& these, const NumberedLines& those) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < these.size(); ++i) {
      count += these[i].text != those[i].text ? 1U : 0U;
    }
    return count;
  };
  const std::size_t as_printed = differences(references.front(), references.back());
  if (as_printed != 0 &&
      2 * differences(sorted(references.front()), sorted(references.back())) < as_printed) {
    for (auto* runs : {&references, &subjects}) {
      for (NumberedLines& lines : *runs) {
        lines = sorted(std::move(lines));
      }
    }
  }
}

/// Marks the tokens of `first` that another run of the same program has otherwise. It is false if
/// the runs do not even have as many.
bool mark_varying(const std::vector<OutputToken>& first, std::span<const std::string_view> others,
                  std::vector<bool>& varies) {
  for (const std::string_view other : others) {
    const auto tokens = output_tokens(other);
    if (tokens.size() != first.size()) {
      return false;
    }
    for (std::size_t i = 0; i < std::min(tokens.size(), varies.size()); ++i) {
      varies[i] = varies[i] || tokens[i].text != first[i].text;
    }
  }
  return true;
}

bool numbers_agree(const OutputToken& expected, const OutputToken& actual, const TextRule& rule) {
  if (expected.kind == OutputTokenKind::word || actual.kind == OutputTokenKind::word) {
    return false;
  }
  const double distance = std::abs(expected.value - actual.value);
  const bool was_rounded = rule.data == DataAgreement::within_rounding;
  if (expected.kind == OutputTokenKind::integer && actual.kind == OutputTokenKind::integer) {
    // A long integer does not fit a double, and is no rounded value either.
    return was_rounded && distance <= 1 && std::abs(expected.value) < 1e9;
  }
  // An error norm is all rounding, so against data that was rounded it is measured absolutely.
  const double scale =
      std::max({std::abs(expected.value), std::abs(actual.value), was_rounded ? 1.0 : 0.0});
  const double digit = rule.tolerance > 0 ? std::max(expected.last_digit, actual.last_digit) : 0;
  return distance <= rule.tolerance * scale + 1.001 * digit;
}

/// Each span holds one line as each run printed it.
bool lines_agree(std::span<const std::string_view> references,
                 std::span<const std::string_view> subjects, const TextRule& rule) {
  const auto expected = output_tokens(references.front());
  const auto actual = output_tokens(subjects.front());
  const bool data_agrees = rule.data != DataAgreement::unknown;
  std::vector<bool> varies(expected.size());
  if (!mark_varying(expected, references.subspan(1), varies) ||
      (data_agrees && !mark_varying(actual, subjects.subspan(1), varies))) {
    return true;
  }
  if (expected.size() != actual.size()) {
    return false;
  }
  // A row of a table of timings has no labels, and some of its numbers repeat by chance.
  bool is_row_of_timings = false;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    is_row_of_timings |= data_agrees && varies[i] && !expected[i].is_measurement &&
                         expected[i].kind == OutputTokenKind::real;
  }
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const bool is_excused = varies[i] || (expected[i].is_measurement && actual[i].is_measurement) ||
                            (is_row_of_timings && expected[i].kind == OutputTokenKind::real &&
                             actual[i].kind != OutputTokenKind::word);
    if (!is_excused && expected[i].text != actual[i].text &&
        !numbers_agree(expected[i], actual[i], rule)) {
      return false;
    }
  }
  return true;
}

/// Line `index` of each run that has as many lines as the first.
std::vector<std::string_view> line_of_each(const std::vector<NumberedLines>& runs,
                                           std::size_t index) {
  std::vector<std::string_view> lines;
  for (const NumberedLines& run : runs) {
    if (run.size() == runs.front().size()) {
      lines.push_back(run[index].text);
    }
  }
  return lines;
}

LineMismatch mismatch_at(const NumberedLines& expected, const NumberedLines& actual,
                         std::size_t index) {
  const auto text_of = [index](const NumberedLines& lines) {
    constexpr std::size_t longest = 200;
    return index < lines.size() ? std::optional<std::string>(lines[index].text.substr(0, longest))
                                : std::nullopt;
  };
  const std::size_t after_last = actual.empty() ? 1 : actual.back().number + 1;
  return {index < actual.size() ? actual[index].number : after_last, text_of(expected),
          text_of(actual)};
}

}  // namespace

TextComparison compare_text(std::span<const std::string> references,
                            std::span<const std::string> subjects, const TextRule& rule) {
  const auto lines_of = [&rule](std::span<const std::string> texts) {
    std::vector<NumberedLines> runs;
    for (const std::string& text : texts) {
      runs.push_back(lines_to_compare(text, rule));
    }
    return runs;
  };
  std::vector<NumberedLines> wanted = lines_of(references);
  std::vector<NumberedLines> found = lines_of(subjects);
  if (std::ranges::any_of(wanted,
                          [&](const auto& run) { return run.size() != wanted[0].size(); })) {
    return {.is_unsteady = true};
  }
  sort_if_order_varies(wanted, found);
  const NumberedLines& expected = wanted.front();
  const NumberedLines& actual = found.front();
  TextComparison result{.lines = expected.size()};
  for (std::size_t i = 0; i < std::max(expected.size(), actual.size()); ++i) {
    const bool both_have_it = i < expected.size() && i < actual.size();
    if (both_have_it && expected[i].text == actual[i].text) {
      continue;
    }
    if (both_have_it && lines_agree(line_of_each(wanted, i), line_of_each(found, i), rule)) {
      ++result.varying_lines;
    } else if (result.mismatched_lines++ == 0) {
      result.first = mismatch_at(expected, actual, i);
    }
  }
  return result;
}

}  // namespace cuready::verification
