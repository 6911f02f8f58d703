# A Linux program that needs nothing but glibc 2.17, by conda-forge's compiler and sysroot.
# scripts/old-glibc-compiler installs those, and names their folder in CUREADY_COMPILER_PREFIX.

set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CUREADY_CPU CUREADY_COMPILER_PREFIX)
set(CUREADY_OLDEST_GLIBC 2.17)
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR ${CUREADY_CPU})

set(triple ${CUREADY_CPU}-conda-linux-gnu)
set(CMAKE_C_COMPILER ${CUREADY_COMPILER_PREFIX}/bin/${triple}-gcc)
set(CMAKE_CXX_COMPILER ${CUREADY_COMPILER_PREFIX}/bin/${triple}-g++)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static-libstdc++ -static-libgcc -Wl,--gc-sections")
set(ZLIB_INCLUDE_DIR ${CUREADY_COMPILER_PREFIX}-zlib/include)
set(ZLIB_LIBRARY ${CUREADY_COMPILER_PREFIX}-zlib/lib/libz.a)
