#include <fmt/format.h>

#include <algorithm>

#include "util/text.hpp"
#include "verification/analysis/comparison.hpp"
#include "verification/analysis/readback_sequence.hpp"

namespace cuready::verification {
namespace {

using Readbacks = std::vector<PlacedReadback>;

/// Thrust and CUB fetch counts and flags this small, more or fewer from release to release.
constexpr std::uint64_t largest_bookkeeping = 16;

std::string describe_readback(const PlacedReadback& placed) {
  const Readback& readback = placed.readback();
  return readback.is_managed
             ? fmt::format("a block of managed memory ({})", format_bytes(readback.bytes))
             : fmt::format("copy {} from the GPU ({})", with_commas(placed.number),
                           format_bytes(readback.bytes));
}

/// Whether several threads or processes made them, so that their order means nothing.
bool is_concurrent(const Readbacks& readbacks) {
  return std::ranges::any_of(readbacks, [&](const PlacedReadback& one) {
    return one.process != readbacks[0].process ||
           one.readback().thread != readbacks[0].readback().thread;
  });
}

std::vector<std::uint64_t> sorted_hashes(const Readbacks& readbacks) {
  std::vector<std::uint64_t> hashes;
  for (const PlacedReadback& one : readbacks) {
    for (const ReadbackPiece& piece : one.readback().pieces) {
      hashes.push_back(piece.hash);
    }
  }
  std::ranges::sort(hashes);
  return hashes;
}

/// How two lists of readbacks of one size compare.
struct ListMatch {
  /// The least alike of their pairs. It is `unknown` too if they cannot be paired.
  Likeness likeness = Likeness::identical;
  bool is_paired = true;
  /// The first of the second list that differs, with the gap of all that do.
  std::optional<PlacedReadback> first;
  ValueGap first_gap;
  ValueGap gap;
};

/// Lists of unequal length agree if the shorter is found in the longer, in order.
ListMatch match_unequal_lists(const Readbacks& shorter, const Readbacks& longer,
                              const ComparisonRule& rule) {
  ListMatch result;
  std::size_t matched = 0;
  for (std::size_t i = 0; i < longer.size() && matched < shorter.size(); ++i) {
    const Likeness likeness = match_readbacks(shorter[matched], longer[i], rule).likeness;
    if (likeness <= Likeness::within_rounding) {
      result.likeness = std::max(result.likeness, likeness);
      ++matched;
    }
  }
  return matched == shorter.size() && matched != 0
             ? result
             : ListMatch{.likeness = Likeness::unknown, .is_paired = false};
}

/// `allowed` is the least likeness that counts as agreement.
ListMatch match_lists(const Readbacks& expected, const Readbacks& actual, Likeness allowed,
                      const ComparisonRule& rule) {
  if (expected.size() != actual.size()) {
    return expected.size() < actual.size() ? match_unequal_lists(expected, actual, rule)
                                           : match_unequal_lists(actual, expected, rule);
  }
  if (is_concurrent(expected) && sorted_hashes(expected) == sorted_hashes(actual)) {
    return {};
  }
  ListMatch result;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const ReadbackMatch match = match_readbacks(expected[i], actual[i], rule);
    result.likeness = std::max(result.likeness, match.likeness);
    if (match.likeness > allowed && match.likeness != Likeness::unknown) {
      if (!result.first) {
        result.first = actual[i];
        result.first_gap = match.gap;
      }
      result.gap.add(match.gap, 0);
    }
  }
  return result;
}

Discrepancy divergence_of(const ListMatch& match) {
  const ValueGap& gap = match.first_gap;
  return {.key = std::to_string(match.first->readback().bytes),
          .place = describe_readback(*match.first),
          .details = {fmt::format("{}, the first at byte {}",
                                  count_of(gap.beyond, "value differs", "values differ"),
                                  with_commas(gap.offset)),
                      "reference: " + gap.expected, "this one:  " + gap.actual},
          .kernels = match.first->kernels_before(),
          .count = match.gap.beyond,
          .squared_error = match.gap.squared_error};
}

void count_agreement(const Readbacks& readbacks, Comparison& result) {
  std::map<const ProcessReadbacks*, std::size_t> last_of_process;
  for (const PlacedReadback& one : readbacks) {
    ++result.readbacks;
    result.bytes += one.readback().bytes;
    last_of_process[one.process] = one.index;
  }
  for (const auto& [process, last] : last_of_process) {
    for (std::size_t index = 0; index <= last; ++index) {
      for (const std::size_t kernel : process->listed[index].kernels) {
        result.agreed_kernels.insert(process->kernels[kernel]);
      }
    }
  }
}

/// The number and the hash of the readbacks that were too many to list.
std::vector<std::pair<std::uint64_t, std::uint64_t>> unlisted_of(const RunRecord& run) {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> tails;
  for (const ProcessProfile& process : run.profile.processes) {
    if (process.readbacks.unlisted != 0) {
      tails.emplace_back(process.readbacks.unlisted, process.readbacks.unlisted_hash);
    }
  }
  return tails;
}

void note_gaps_in_logs(const RunRecord& reference, const RunRecord& subject, Comparison& result) {
  const auto is_whole = [](const ProcessProfile& process) { return process.readbacks.is_whole; };
  if (!std::ranges::all_of(reference.profile.processes, is_whole) ||
      !std::ranges::all_of(subject.profile.processes, is_whole)) {
    result.unjudged.emplace_back(
        "some copies were not recorded: a process left by _exit, or the disk is full");
  }
  if (unlisted_of(reference) != unlisted_of(subject)) {
    result.unjudged.emplace_back(
        "the copies after the first 200,000 are not identical, and were not kept");
  }
}

}  // namespace

Comparison compare_readbacks(std::span<const RunRecord> references, const RunRecord& subject,
                             const ComparisonRule& rule) {
  const ReadbacksBySize expected = readbacks_by_size(references.front());
  ReadbacksBySize again = readbacks_by_size(references.back());
  ReadbacksBySize actual = readbacks_by_size(subject);
  Comparison result;
  std::map<std::size_t, Discrepancy> in_order;
  Likeness least = Likeness::identical;
  for (const auto& [size, wanted] : expected) {
    const ListMatch own = match_lists(wanted, again[size], Likeness::reordered, rule);
    if (own.first || !own.is_paired) {
      result.unsteady.push_back(describe_readback(own.first.value_or(wanted.front())) +
                                " differs between its runs");
      continue;
    }
    // Results that are appended with atomics come in any order, if the reference's do.
    const Likeness allowed =
        own.likeness == Likeness::reordered ? own.likeness : Likeness::within_rounding;
    const ListMatch match = match_lists(wanted, actual[size], allowed, rule);
    if (!match.is_paired) {
      if (size > largest_bookkeeping || !actual[size].empty()) {
        result.unjudged.push_back(fmt::format("the reference makes {} of {}, and this one {}",
                                              count_of(wanted.size(), "copy", "copies"),
                                              format_bytes(size), actual[size].size()));
      }
    } else if (match.first && own.likeness != Likeness::unknown) {
      in_order.emplace(match.first->number, divergence_of(match));
    } else if (std::max(own.likeness, match.likeness) == Likeness::unknown) {
      result.lacks_bytes = true;
      result.unjudged.push_back(describe_readback(wanted.front()) +
                                " is not identical, and there was no room to keep it");
    } else {
      least = std::max({least, own.likeness, match.likeness});
      count_agreement(actual[size], result);
    }
  }
  for (auto& [number, divergence] : in_order) {
    result.divergences.push_back(std::move(divergence));
  }
  note_gaps_in_logs(references.front(), subject, result);
  if (result.readbacks != 0 && in_order.empty() && result.unsteady.empty()) {
    result.data =
        least == Likeness::identical ? DataAgreement::identical : DataAgreement::within_rounding;
  }
  return result;
}

}  // namespace cuready::verification
