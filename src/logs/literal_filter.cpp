#include "logs/literal_filter.hpp"

#include <algorithm>
#include <cstring>

#include "util/lists.hpp"

namespace cuready::explain {
namespace {

constexpr std::size_t gram_size = LiteralFilter::shortest_literal;
constexpr unsigned hash_bits = 16;
/// A literal is not cut shorter than this to end on rarer bytes.
constexpr std::size_t selective_size = 14;

std::uint32_t hash_of_gram(const char* gram) {
  std::uint32_t bytes = 0;
  std::memcpy(&bytes, gram, gram_size);
  return bytes * 0x9E3779B1U >> (32 - hash_bits);
}

std::uint32_t hash_of_end(std::string_view literal) {
  return hash_of_gram(&literal[literal.size() - gram_size]);
}

std::size_t rarity(std::string_view gram) {
  constexpr std::string_view commonest_first = "e/ticraondsul.-pm_hgfb:";
  std::size_t sum = 0;
  for (const char character : gram) {
    sum += std::min(commonest_first.find(character), commonest_first.size());
  }
  return sum;
}

/// The part of `literal` whose last bytes are the least likely to turn up by chance.
std::string_view rarest_part(std::string_view literal) {
  const auto rarity_at = [&](std::size_t end) {
    return rarity(literal.substr(end - gram_size, gram_size));
  };
  std::size_t best = literal.size();
  for (std::size_t end = selective_size; end < literal.size(); ++end) {
    if (rarity_at(end) > rarity_at(best)) {
      best = end;
    }
  }
  const std::size_t size = std::min(best, LiteralFilter::longest_literal);
  return literal.substr(best - size, size);
}

}  // namespace

LiteralFilter::LiteralFilter() : places_(std::size_t{1} << hash_bits), buckets_(1) {}

void LiteralFilter::add(std::string_view literal, std::size_t tag) {
  const std::string_view part = rarest_part(literal);
  std::uint16_t& place = places_[hash_of_end(part)];
  if (place == 0) {
    place = static_cast<std::uint16_t>(buckets_.size());
    buckets_.emplace_back();
  }
  buckets_[place].push_back({.literal = std::string(part), .tag = tag});
}

void LiteralFilter::remove(std::size_t tag) {
  for (std::vector<Entry>& bucket : buckets_) {
    const auto has_tag = [&](const Entry& entry) { return entry.tag == tag; };
    if (!bucket.empty() && std::ranges::all_of(bucket, has_tag)) {
      places_[hash_of_end(bucket.front().literal)] = 0;
    }
    std::erase_if(bucket, has_tag);
  }
}

void LiteralFilter::find(std::string_view text, std::size_t skipped,
                         std::vector<std::size_t>& tags) const {
  const std::uint16_t* const places = places_.data();
  for (std::size_t end = std::max(skipped + 1, gram_size); end <= text.size(); ++end) {
    const std::uint16_t place = places[hash_of_gram(&text[end - gram_size])];
    if (place == 0) [[likely]] {
      continue;
    }
    for (const Entry& entry : buckets_[place]) {
      const std::size_t size = entry.literal.size();
      if (size <= end && text[end - size] == entry.literal.front() &&
          text.substr(end - size, size) == entry.literal) {
        add_once(tags, entry.tag);
      }
    }
  }
}

}  // namespace cuready::explain
