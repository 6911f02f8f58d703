# The shared library inside the Python package. ../pyproject.toml drives this build.
cmake_minimum_required(VERSION 3.24...3.31)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES all-major)
endif()
project(oddeven_python LANGUAGES CXX CUDA)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)

find_package(CUDAToolkit REQUIRED)
find_package(Python REQUIRED COMPONENTS Interpreter)
add_subdirectory(.. oddeven)

add_library(native MODULE native/library.cpp)
set_target_properties(native PROPERTIES PREFIX "" OUTPUT_NAME liboddeven SUFFIX .so)
target_link_libraries(native PRIVATE CUDA::cudart_static)

foreach(bits 8 16 32 64)
  add_library(sort_${bits} OBJECT native/sort.cu)
  target_compile_definitions(sort_${bits} PRIVATE ODDEVEN_BITS=std::uint${bits}_t)
  target_link_libraries(sort_${bits} PRIVATE oddeven::oddeven)
  target_link_libraries(native PRIVATE sort_${bits})
endforeach()

execute_process(
  COMMAND "${Python_EXECUTABLE}" -c "import jaxlib; print(jaxlib.__path__[0])"
  OUTPUT_VARIABLE jaxlib OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(jaxlib)
  target_sources(native PRIVATE native/xla.cpp)
  target_include_directories(native SYSTEM PRIVATE "${jaxlib}/include")
else()
  message(WARNING "jaxlib is not installed, so this build will not take JAX arrays")
endif()

install(TARGETS native DESTINATION oddeven)
install(FILES ../../LICENSE DESTINATION oddeven OPTIONAL)
