#pragma once

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

namespace cuready {

template <class Range, class Value>
bool has(const Range& range, const Value& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

template <class T>
void append(std::vector<T>& list, std::vector<T> more) {
  list.insert(list.end(), std::make_move_iterator(more.begin()),
              std::make_move_iterator(more.end()));
}

template <class T>
void add_once(std::vector<T>& list, T value) {
  if (!has(list, value)) {
    list.push_back(std::move(value));
  }
}

/// The first element that satisfies `predicate`, or null.
template <class Range, class Predicate>
auto* find_first(Range& range, Predicate predicate) {
  const auto found = std::find_if(std::begin(range), std::end(range), std::move(predicate));
  return found == std::end(range) ? nullptr : &*found;
}

/// A visitor made of lambdas, for std::visit.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace cuready
