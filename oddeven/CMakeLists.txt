cmake_minimum_required(VERSION 3.10...3.25)
project(oddeven VERSION 1.0.0 LANGUAGES CXX)

option(ODDEVEN_BUILD_TESTS "Build the tests that need no CUDA" OFF)
option(ODDEVEN_BUILD_GPU_TESTS "Build the example and the GPU tests of a few types" OFF)
option(ODDEVEN_TEST_ALL_TYPES "Test every combination of types, which takes long to build" OFF)
option(ODDEVEN_BUILD_BENCHMARKS "Build the benchmark, which needs a toolkit with CUB" OFF)
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" oddeven_is_top_level)
option(ODDEVEN_INSTALL "Install the headers and the CMake package" ${oddeven_is_top_level})

include(GNUInstallDirs)

add_library(oddeven INTERFACE)
add_library(oddeven::oddeven ALIAS oddeven)
target_include_directories(oddeven INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

if(ODDEVEN_INSTALL)
  include(CMakePackageConfigHelpers)
  set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/oddeven")
  # Headers suit every pointer size. CMake before 3.14 has no ARCH_INDEPENDENT to say so.
  set(pointer_bytes "${CMAKE_SIZEOF_VOID_P}")
  set(CMAKE_SIZEOF_VOID_P "")
  write_basic_package_version_file("${PROJECT_BINARY_DIR}/oddevenConfigVersion.cmake"
    COMPATIBILITY SameMajorVersion)
  set(CMAKE_SIZEOF_VOID_P "${pointer_bytes}")
  install(DIRECTORY include/ DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(TARGETS oddeven EXPORT oddeven)
  install(EXPORT oddeven NAMESPACE oddeven:: FILE oddevenConfig.cmake DESTINATION "${package_dir}")
  install(FILES "${PROJECT_BINARY_DIR}/oddevenConfigVersion.cmake" DESTINATION "${package_dir}")
endif()

if(ODDEVEN_BUILD_GPU_TESTS OR ODDEVEN_BUILD_BENCHMARKS)
  enable_language(CUDA)
endif()
if(ODDEVEN_BUILD_TESTS OR ODDEVEN_BUILD_GPU_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(ODDEVEN_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
