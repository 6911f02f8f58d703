# The third-party libraries. Most are headers alone, so that a cross build needs little compiled for
# its target.

add_library(cuready_libraries INTERFACE)

function(cuready_use_headers name header)
  find_path(CUREADY_${name}_INCLUDE_DIR ${header} PATHS /usr/include CMAKE_FIND_ROOT_PATH_BOTH)
  if(NOT CUREADY_${name}_INCLUDE_DIR)
    message(FATAL_ERROR "${name} (<${header}>) was not found. scripts/packages.tsv lists the "
                        "packages to install; ./dev installs them on Debian and Ubuntu.")
  endif()
  set(directory ${CUREADY_${name}_INCLUDE_DIR})
  if(CMAKE_CROSSCOMPILING)
    # A link to this library alone, since /usr/include also holds the build machine's C library.
    string(REGEX MATCH "^[^/]+" folder ${header})
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/libraries)
    file(CREATE_LINK ${directory}/${folder} ${PROJECT_BINARY_DIR}/libraries/${folder} SYMBOLIC)
    set(directory ${PROJECT_BINARY_DIR}/libraries)
  endif()
  target_include_directories(cuready_libraries SYSTEM INTERFACE ${directory})
endfunction()

cuready_use_headers(CLI11 CLI/CLI.hpp)
cuready_use_headers(fmt fmt/format.h)
cuready_use_headers(nlohmann_json nlohmann/json.hpp)
cuready_use_headers(tomlplusplus toml++/toml.h)
cuready_use_headers(expected tl/expected.hpp)
cuready_use_headers(Boost.Regex boost/regex/v5/regex.hpp)
cuready_use_headers(dtl dtl/dtl.hpp)
cuready_use_headers(utfcpp utf8cpp/utf8.h)

# toml++ is compiled once, in util/toml_library.cpp.
target_compile_definitions(cuready_libraries INTERFACE
  BOOST_REGEX_STANDALONE TOML_HEADER_ONLY=0)

# A debug build never leaves its machine, and compiles faster against fmt's library.
find_library(CUREADY_fmt_LIBRARY fmt)
if(CUREADY_fmt_LIBRARY AND CMAKE_BUILD_TYPE STREQUAL "Debug")
  target_link_libraries(cuready_libraries INTERFACE ${CUREADY_fmt_LIBRARY})
else()
  target_compile_definitions(cuready_libraries INTERFACE FMT_HEADER_ONLY)
endif()

find_package(ZLIB REQUIRED)
find_package(Threads REQUIRED)

# cuready_use_library(NAME HEADER FILE...) links the system's libNAME, statically where it can. A
# cross build compiles it from those files of the system's source package NAME instead.
function(cuready_use_library name header)
  cuready_use_headers(${name} ${header})
  if(NOT CMAKE_CROSSCOMPILING)
    find_library(CUREADY_${name}_LIBRARY NAMES lib${name}.a ${name} REQUIRED)
    target_link_libraries(cuready_libraries INTERFACE ${CUREADY_${name}_LIBRARY})
    return()
  endif()
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/library-source ${name}
    OUTPUT_VARIABLE root OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  list(TRANSFORM ARGN PREPEND ${root}/)
  file(GLOB sources ${ARGN})
  add_library(${name} STATIC ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
  target_compile_options(${name} PRIVATE -w)
  target_link_libraries(cuready_libraries INTERFACE ${name})
endfunction()

cuready_use_library(lz4 lz4.h lib/lz4.c)
cuready_use_library(uchardet uchardet/uchardet.h src/*.cpp src/LangModels/*.cpp)

target_link_libraries(cuready_libraries INTERFACE ZLIB::ZLIB Threads::Threads ${CMAKE_DL_LIBS})
