# Script: writes OUTPUT, a C++ table of the files named in FILE_LIST, sorted by path from ROOT.

file(STRINGS ${FILE_LIST} files ENCODING UTF-8)
list(SORT files)
file(WRITE ${OUTPUT} [[
#include "util/embedded.hpp"
namespace cuready {
std::span<const EmbeddedFile> all_embedded_files() {
  static constexpr EmbeddedFile table[] = {
]])
foreach(file IN LISTS files)
  file(RELATIVE_PATH name ${ROOT} ${file})
  file(SIZE ${file} size)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  file(APPEND ${OUTPUT} "    {\"${name}\", {\"${escaped}\", ${size}}},\n")
endforeach()
file(APPEND ${OUTPUT} "  };\n  return table;\n}\n}\n")
