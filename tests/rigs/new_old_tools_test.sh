#!/usr/bin/env bash
# Builds both templates with a Jetson Nano's CMake and GCC, and one with CMake 4.
fixtures=$(cd "$(dirname "$0")/fixtures" && pwd)
# shellcheck source=tests/rigs/fixtures/project_rig.sh
source "$fixtures/project_rig.sh"

need cuda-12.0 cuda-nvcc-impl cuda-version=12.0
need nano cmake=3.10.2 gxx_impl_linux-64=7.5.0
need cmake-4 cmake=4
export CUDACXX=$rig_cache/cuda-12.0/bin/nvcc
export CXX=$rig_cache/nano/bin/x86_64-conda-linux-gnu-g++
export CUDAHOSTCXX=$CXX

# build_with CMAKE TEMPLATE, by the lines of the template's README.
build_with() {
  local cmake=$rig_cache/$1/bin/cmake
  "$CUREADY" new "$1/$2" --template "$2" >/dev/null
  mkdir "$1/$2/build"
  says "GNU 7.5.0" env -C "$1/$2/build" "$cmake" ..
  says "Built target $2" env -C "$1/$2/build" "$cmake" --build .
}

build_with nano sort
build_with cmake-4 hello
# That CMake has no -S, no --parallel and no CUDA_ARCHITECTURES for cuready to lean on.
"$CUREADY" new hello >/dev/null
says "Built hello/build" env PATH="$rig_cache/nano/bin:$PATH" "$CUREADY" build hello --arch sm_53
says "from machine code for sm_53" "$CUREADY" inspect hello/build/cuready/hello --gpu sm_53
