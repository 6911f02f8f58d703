cmake_minimum_required(VERSION 3.10...3.28)
project(@NAME@ LANGUAGES CXX CUDA)

# Unless told otherwise, nvcc builds for an old GPU, with PTX that the driver compiles for newer
# ones. Name yours with -DCMAKE_CUDA_ARCHITECTURES=86, or before CMake 3.18 with
# -DCMAKE_CUDA_FLAGS=-arch=sm_53. `cuready build` does that for you.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug or Release" FORCE)
endif()
set(CMAKE_CXX_STANDARD 14)
set(CMAKE_CUDA_STANDARD 14)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Lets cuda-gdb step through kernels.
string(APPEND CMAKE_CUDA_FLAGS_DEBUG " -G")

add_executable(@NAME@ @SOURCES@)

enable_testing()
add_test(NAME @NAME@ COMMAND @NAME@)
