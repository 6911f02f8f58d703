# cuready_module(NAME USES other...) makes the library cuready_NAME from all sources in src/NAME,
# with _ for each / of NAME. Folders named after another operating system are left out.
function(cuready_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" USES)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "/src/[a-z]+/posix/")
  else()
    list(FILTER sources EXCLUDE REGEX "/src/[a-z]+/win32/")
  endif()
  string(REPLACE / _ library cuready_${name})
  list(TRANSFORM module_USES REPLACE / _)
  list(TRANSFORM module_USES PREPEND cuready_)
  add_library(${library} STATIC ${sources})
  target_include_directories(${library} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${library} PUBLIC ${module_USES} cuready_libraries cuready_options)
  set_property(GLOBAL APPEND PROPERTY CUREADY_MODULES ${library})
endfunction()

# cuready_embed(TARGET folder...) compiles every file under the folders into TARGET, where
# util/embedded.hpp finds it by its path from the project's root.
function(cuready_embed target)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  list(TRANSFORM ARGN APPEND /*)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  set(file_list ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.txt)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded_table.cpp)
  string(JOIN "\n" lines ${files})
  file(GENERATE OUTPUT ${file_list} CONTENT "${lines}\n")
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFILE_LIST=${file_list}
            -DOUTPUT=${output} -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${files} ${file_list} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    COMMENT "Embedding data and payloads"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()

# cuready_precompile(TARGET [HEADER...]) precompiles those headers and the usual libraries' for TARGET.
# cuready_reuse_precompiled(TARGET OTHER) lets TARGET use OTHER's, if their options are the same.
function(cuready_precompile target)
  if(CUREADY_PRECOMPILE)
    target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <functional> <map> <memory>
      <optional> <set> <span> <string> <variant> <vector> <fmt/format.h> <nlohmann/json.hpp>
      <tl/expected.hpp> ${ARGN})
  endif()
endfunction()

function(cuready_reuse_precompiled target other)
  if(CUREADY_PRECOMPILE AND NOT target STREQUAL other)
    target_precompile_headers(${target} REUSE_FROM ${other})
  endif()
endfunction()
