#!/usr/bin/env bash
# `build` and `run` with the real nvcc, on a GPU if there is one.
fixtures=$(cd "$(dirname "$0")/fixtures" && pwd)
# shellcheck source=tests/rigs/fixtures/project_rig.sh
source "$fixtures/project_rig.sh"

command -v nvcc >/dev/null || skip "no nvcc"
[[ -e $(dirname "$(realpath "$(command -v nvcc)")")/../include/cublas_v2.h ]] || skip "no cuBLAS"

# nvcc itself would hand this name to a shell.
place="a \$(touch run) 'b', 排序"
mkdir "$place"
cp "$fixtures/building/libraries.cu" "$place"
echo '#define GREETING "hello"' >"$place/greeting.cuh"
says "hello world, cuBLAS linked" "$CUREADY" run "$place/libraries.cu" -- world
[[ ! -e run ]] || fail "a shell ran a part of the directory's name"
[[ $("$CUREADY" run "$place" -- again 2>&1) != *nvcc* ]] || fail "it was compiled again"
echo '#define GREETING "edited"' >"$place/greeting.cuh"
says "edited world" "$CUREADY" run "$place" -- world

echo '#include <helper_cuda.h>' >old.cu
says "[samples-helper-header-missing]" "$CUREADY" build old.cu

cp "$fixtures/inspect/answer.cu" .
if has_gpu; then
  says "cudaSuccess, 42" "$CUREADY" run answer.cu
  says "[no-kernel-image]" "$CUREADY" run answer.cu --arch sm_100a
  says "[no-kernel-image]" "$CUREADY" run "$place" --arch sm_100a -- unchecked launch
else
  says "[no-driver-present]" "$CUREADY" run answer.cu
  says "[kernels-cannot-have-run]" "$CUREADY" run "$place" -- unchecked launch
fi
