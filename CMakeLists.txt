cmake_minimum_required(VERSION 3.22)
project(cuready VERSION 1.0.0 LANGUAGES C CXX)

# Another project that fetches this one wants the sort, which needs none of cuready's libraries.
if(NOT PROJECT_IS_TOP_LEVEL)
  add_subdirectory(oddeven)
  return()
endif()

option(CUREADY_BUILD_TESTS "Build the tests (needs GoogleTest)" OFF)
option(CUREADY_RIGS_ONLY "Of the tests, build only the rigs" OFF)
option(CUREADY_PRECOMPILE "Precompile the libraries' headers, which can hide a missing include" OFF)
option(CUREADY_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CUREADY_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Options.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)

add_subdirectory(src)

if(CUREADY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

set(ODDEVEN_BUILD_TESTS OFF)
if(CUREADY_BUILD_TESTS AND NOT CUREADY_RIGS_ONLY)
  set(ODDEVEN_BUILD_TESTS ON)
endif()
set(ODDEVEN_INSTALL ON)
add_subdirectory(oddeven)

include(cmake/Install.cmake)
include(cmake/Package.cmake)
