#include "util/charset.hpp"

#include <iconv.h>

#include <cstdint>

namespace cuready {

std::string convert_to_utf8(std::string_view bytes, const std::string& charset) {
  constexpr std::string_view replacement = "\uFFFD";
  iconv_t converter = iconv_open("UTF-8", charset.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    converter = iconv_open("UTF-8", "ASCII");
  }
  std::string input(bytes);
  // No character grows by more than a byte does when it is replaced.
  std::string text(input.size() * replacement.size(), '\0');
  char* from = input.data();
  char* to = text.data();
  std::size_t unread = input.size();
  std::size_t room = text.size();
  while (iconv(converter, &from, &unread, &to, &room) == SIZE_MAX && room >= replacement.size()) {
    to += replacement.copy(to, room);
    room -= replacement.size();
    const std::size_t unit = charset == "UTF-16" && unread > 1 ? 2 : 1;
    from += unit;
    unread -= unit;
  }
  iconv_close(converter);
  text.resize(text.size() - room);
  return text;
}

}  // namespace cuready
