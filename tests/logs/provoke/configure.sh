#!/bin/bash
# CMake failures. Needs CUDA 13, CMake 3.18 to 3.26, and under $TOOLCHAINS the conda-forge prefixes
# cmake-4, cuda-12.0 and gcc-13.
# shellcheck source=tests/logs/provoke/capture.sh
source "$(dirname "$0")/capture.sh"
cmake4=$TOOLCHAINS/cmake-4/bin/cmake

# configure NAME MINIMUM BODY CMAKE [OPTION...]
configure() {
  printf 'cmake_minimum_required(VERSION %s)\n%b\n' "$2" "$3" >CMakeLists.txt
  rm -rf build
  capture "$1" "${@:4}" -S . -B build
}

configure cmake4-minimum-version.cmake4 2.8 'project(app NONE)' "$cmake4"
configure findcuda-macro-undefined.cmake3 3.18 'project(app NONE)\ncuda_add_library(app kernel.cu)' cmake
configure findcuda-policy-cmp0146.cmake4 3.27 'project(app CXX)\nfind_package(CUDA REQUIRED)' "$cmake4"
configure cmake-toolkit-not-found.findcuda 3.18 'project(app CXX)\nfind_package(CUDA REQUIRED)' \
  cmake -DCMAKE_FIND_ROOT_PATH=/nonexistent -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY}=ONLY
configure nvcc-not-on-path.cmake3 3.18 'project(app CUDA)' env CUDACXX=/usr/local/cuda-9.9/bin/nvcc cmake
configure cuda-architectures-empty.cmake3 3.18 'project(app CUDA)' cmake -DCMAKE_CUDA_ARCHITECTURES=
configure arch-dropped-by-toolkit.cmake3 3.18 'project(app CUDA)' cmake -DCMAKE_CUDA_ARCHITECTURES=52
configure gcc-too-new.cmake4 3.18 'project(app CUDA)' "$cmake4" "-DCMAKE_CUDA_COMPILER=$TOOLCHAINS/cuda-12.0/bin/nvcc" \
  "-DCMAKE_CUDA_HOST_COMPILER=$TOOLCHAINS/gcc-13/bin/x86_64-conda-linux-gnu-g++"
configure cmake-cuda-compiler-broken.cmake3 3.18 'project(app CUDA)' cmake -DCMAKE_CUDA_COMPILER=/bin/false

legacy='project(app CXX)\nfind_package(CUDA REQUIRED)\nadd_library(app SHARED faults.cu)'
legacy+='\nset_source_files_properties(faults.cu PROPERTIES LANGUAGE CXX)'
configure nppi-split.cmake3 3.18 \
  "$legacy\nfind_cuda_helper_libs(nppi)\ntarget_link_libraries(app \${CUDA_nppi_LIBRARY})" cmake
configure findcuda-cublas-device.cmake3 3.18 \
  "$legacy\nfind_cuda_helper_libs(cublas_device)\ntarget_link_libraries(app \${CUDA_cublas_device_LIBRARY})" cmake
configure none.package 3.18 'project(app NONE)\nfind_package(NoSuchPackage REQUIRED)' cmake
