# Cross-compiles for 64-bit Windows 10 and later, into programs that need only Windows' own DLLs.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)

# Debian has a compiler for each threading model, and only this one's library has std::mutex.
set(mingw x86_64-w64-mingw32)
find_program(CMAKE_C_COMPILER NAMES ${mingw}-gcc-posix ${mingw}-gcc REQUIRED)
find_program(CMAKE_CXX_COMPILER NAMES ${mingw}-g++-posix ${mingw}-g++ REQUIRED)

set(CMAKE_FIND_ROOT_PATH /usr/${mingw} /usr/${mingw}/sys-root/mingw)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
# The header-only libraries are this machine's own.
list(APPEND CMAKE_INCLUDE_PATH /usr/include /usr/local/include)
find_library(ZLIB_LIBRARY libz.a PATHS /lib)

# A unity batch has more sections than a plain COFF object can hold.
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj)
# The stack is as large as Linux's, since the same inputs must fit.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static -s -Wl,--stack,8388608,--no-insert-timestamp")
