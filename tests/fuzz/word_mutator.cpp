// libFuzzer changes bytes, which mostly turns a name that a rule knows into one that none does.
// Half of the mutations here move whole words and signs instead.

#include <cctype>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>

namespace cuready::fuzz {
namespace {

bool is_inside_word(std::string_view text, std::size_t offset) {
  const auto is_letter = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; };
  return offset > 0 && offset < text.size() && is_letter(text[offset - 1]) &&
         is_letter(text[offset]);
}

/// One to four whole words or signs of a text that is not empty.
std::string_view random_words(std::string_view text, std::minstd_rand& random) {
  std::size_t begin = random() % text.size();
  while (is_inside_word(text, begin)) {
    --begin;
  }
  std::size_t end = begin;
  for (auto count = random() % 2 == 0 ? 1 : 1 + (random() % 4); count > 0; --count) {
    do {
      ++end;
    } while (is_inside_word(text, end));
  }
  return text.substr(begin, end - begin);
}

/// Deletes some words, puts others in their place, or puts others before them.
std::string with_words_moved(std::string_view text, std::minstd_rand& random) {
  const std::string_view place = random_words(text, random);
  const std::string_view others = random_words(text, random);
  const auto kind = random() % 4;
  return std::string(text).replace(place.data() - text.data(), kind == 3 ? 0 : place.size(),
                                   kind < 2 ? "" : others);
}

}  // namespace
}  // namespace cuready::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size,
                                               std::size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  if (size == 0 || random() % 2 == 0) {
    return LLVMFuzzerMutate(bytes, size, room);
  }
  char* const text = reinterpret_cast<char*>(bytes);
  return cuready::fuzz::with_words_moved({text, size}, random).copy(text, room);
}

// NOLINTEND(readability-identifier-naming)
