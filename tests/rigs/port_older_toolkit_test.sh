#!/usr/bin/env bash
# A tree that is ported for CUDA 13 still builds with CUDA 12.0.
fixtures=$(cd "$(dirname "$0")/fixtures" && pwd)
# shellcheck source=tests/rigs/fixtures/project_rig.sh
source "$fixtures/project_rig.sh"

need cuda-12.0 cuda-nvcc-impl cuda-version=12.0
command -v g++-12 >/dev/null || skip "CUDA 12.0 needs g++-12"

legacy=$fixtures/../../commands/port/fixtures
cp "$legacy"/programs/{check.h,runtime.c,textures.cu} "$legacy"/samples/shared-textures/*.{h,cu} .
"$CUREADY" port . --write --cuda 13.0 --arch sm_75 >/dev/null 2>&1

for source in runtime.c textures.cu main.cu; do
  "$rig_cache/cuda-12.0/bin/nvcc" -ccbin g++-12 -arch=sm_75 -w -c "$source" ||
    fail "$source does not compile with CUDA 12.0 after the port"
  echo "ok: $source"
done
