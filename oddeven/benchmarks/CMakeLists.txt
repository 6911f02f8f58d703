# CUB needs C++17, which CMake can ask of nvcc from 3.18 on.
cmake_minimum_required(VERSION 3.18...3.25)
set(CMAKE_CUDA_STANDARD 17)

add_executable(oddeven_benchmark main.cu data.cu)
foreach(element Int32 Float Pairs Half Int64 Int64Pairs)
  add_library(oddeven_benchmark_${element} OBJECT oddeven_sorts.cu cub_device_sorts.cu)
  if(element MATCHES "^(Int32|Float|Pairs)$")
    target_sources(oddeven_benchmark_${element} PRIVATE cub_built_kernels.cu)
  endif()
  target_compile_definitions(oddeven_benchmark_${element} PRIVATE ODDEVEN_ELEMENT=${element})
  target_link_libraries(oddeven_benchmark_${element} PRIVATE oddeven::oddeven)
  target_link_libraries(oddeven_benchmark PRIVATE oddeven_benchmark_${element})
endforeach()
