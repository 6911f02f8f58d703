# The fuzzer needs Clang's libFuzzer, and is part of the `sanitize` preset. Every other build only
# knows its sources, so that they are linted.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(fuzz_targets OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(fuzz_targets PUBLIC cuready_cli test_support)

if(NOT CUREADY_SANITIZE OR NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  return()
endif()

# Tracing comparisons would slow every other test, and make a run depend on addresses.
get_property(modules GLOBAL PROPERTY CUREADY_MODULES)
foreach(module IN LISTS modules)
  target_compile_options(${module} PRIVATE
    -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,stack-depth)
endforeach()
set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/util/regex.cpp TARGET_DIRECTORY cuready_util
  APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)

add_executable(fuzzer)
target_link_libraries(fuzzer PRIVATE fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

add_test(NAME fuzz.short_run COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/short_run.sh $<TARGET_FILE:fuzzer>)
set_tests_properties(fuzz.short_run PROPERTIES LABELS fuzz TIMEOUT 1200 COST 100)
