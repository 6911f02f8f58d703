#!/usr/bin/env bash
# Ports a tree that is large enough for a front-end pass, with the nvcc on PATH and CMake 4.
# shellcheck source=tests/rigs/fixtures/project_rig.sh
source "$(dirname "$0")/fixtures/project_rig.sh"
command -v nvcc >/dev/null || skip "no nvcc"
need cmake-4 cmake=4
mkdir tools tree
ln -s "$rig_cache/cmake-4/bin/cmake" tools
export PATH=$PWD/tools:$PATH
cd tree

# Only two of the files are built, which keeps the rig short. The second needs a flag, after which
# the first would have to be compiled again.
for index in $(seq 24); do
  echo "__global__ void kernel$index(int* out) { *out = $index; }" >"part$index.cu"
done
cat >part2.cu <<'END'
constexpr int same(int x) { return x; }
__global__ void kernel2(int* out) { *out = same(*out); }
END
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 2.8)
project(parts C CXX)
find_package(CUDA REQUIRED)
cuda_add_library(parts SHARED part1.cu part2.cu)
set_target_properties(parts PROPERTIES OUTPUT_NAME whole LIBRARY_OUTPUT_DIRECTORY out)
get_target_property(place parts LOCATION)
file(WRITE ${CMAKE_BINARY_DIR}/place.txt ${place})
END
cat >install.sh <<'END'
cmake -S . -B build && make -C build
echo "objects: $(find build -name '*.cu.o' | wc -l)"
END

"$CUREADY" port . --arch sm_75 -- sh install.sh >../report 2>../log || fail "$(cat ../log ../report)"
says "succeeded, in 2 rounds" cat ../report
says "2 files checked" cat ../log
[[ $(grep '^objects: ' ../log | xargs) == "objects: 0 objects: 2" ]] ||
  fail "the first round made objects" "$(cat ../log)"
[[ -f $(cat build/place.txt) ]] || fail "no library at $(cat build/place.txt)"
