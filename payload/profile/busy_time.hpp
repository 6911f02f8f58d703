// The length of a union of intervals, in bounded memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace profiler {

/// Nanoseconds on CUPTI's clock.
struct Interval {
  std::uint64_t start = 0;
  std::uint64_t end = 0;

  std::uint64_t length() const { return end > start ? end - start : 0; }
};

/// Counts each instant once, however many intervals cover it. Intervals may arrive in any order.
/// The result is exact unless one arrives after `capacity / 2` later ones and also overlaps
/// another: the oldest intervals are kept only as their total.
class BusyTime {
 public:
  explicit BusyTime(std::size_t capacity = std::size_t{1} << 19U) : capacity_(capacity) {}

  void add(Interval interval) {
    if (interval.start < horizon_) {
      const Interval late{interval.start, std::min(interval.end, horizon_)};
      earliest_ = std::min(earliest_, late.start);
      retired_ = std::min(retired_ + late.length(), horizon_ - earliest_);
      interval.start = horizon_;
    }
    if (interval.length() == 0) {
      return;
    }
    recent_.push_back(interval);
    if (recent_.size() >= capacity_) {
      merge();
      retire_oldest();
    }
  }

  std::uint64_t total() {
    merge();
    std::uint64_t sum = retired_;
    for (const Interval& interval : recent_) {
      sum += interval.length();
    }
    return sum;
  }

  std::size_t intervals_held() const { return recent_.size(); }

 private:
  static bool starts_earlier(const Interval& a, const Interval& b) { return a.start < b.start; }

  /// Leaves `recent_` sorted and disjoint.
  void merge() {
    const auto fresh = recent_.begin() + static_cast<std::ptrdiff_t>(merged_);
    std::sort(fresh, recent_.end(), starts_earlier);
    std::inplace_merge(recent_.begin(), fresh, recent_.end(), starts_earlier);
    merged_ = 0;
    for (const Interval interval : recent_) {
      if (merged_ != 0 && interval.start <= recent_[merged_ - 1].end) {
        recent_[merged_ - 1].end = std::max(recent_[merged_ - 1].end, interval.end);
      } else {
        recent_[merged_++] = interval;
      }
    }
    recent_.resize(merged_);
  }

  void retire_oldest() {
    const std::size_t count = recent_.size() - std::min(recent_.size(), capacity_ / 2);
    for (std::size_t i = 0; i < count; ++i) {
      earliest_ = std::min(earliest_, recent_[i].start);
      retired_ += recent_[i].length();
      horizon_ = recent_[i].end;
    }
    recent_.erase(recent_.begin(), recent_.begin() + static_cast<std::ptrdiff_t>(count));
    merged_ = recent_.size();
  }

  std::size_t capacity_;
  std::vector<Interval> recent_;
  /// How many at the front of `recent_` are sorted and disjoint.
  std::size_t merged_ = 0;
  /// The busy time between `earliest_` and `horizon_`.
  std::uint64_t retired_ = 0;
  std::uint64_t earliest_ = UINT64_MAX;
  std::uint64_t horizon_ = 0;
};

}  // namespace profiler
