#!/usr/bin/env bash
# The GPU benchmark compiles, links and starts, with CUB and without. Where nvcc can, it stops short
# of generating the kernels' machine code, which oddeven's own tests and CUB's cover.
set -euo pipefail

command -v nvcc >/dev/null || exit 77
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

flags=(-Ipayload -Ioddeven/include -Werror all-warnings -Wno-deprecated-gpu-targets)
if [[ $(nvcc --help) == *fdevice-syntax-only* ]]; then
  flags+=(-fdevice-syntax-only)
fi
nvcc "${flags[@]}" -std=c++14 -c payload/bench/oddeven_sorts.cu -o "$work/oddeven.o"
nvcc "${flags[@]}" -std=c++14 -c payload/bench/gpu_main.cu -o "$work/main.o"
nvcc "${flags[@]}" -std=c++14 -DBENCH_WITHOUT_CUB -c payload/bench/cub_sorts.cu -o "$work/none.o"
nvcc "${flags[@]}" -std=c++17 -c payload/bench/cub_sorts.cu -o "$work/cub.o"

for peers in none cub; do
  nvcc --no-device-link -L"$(dirname "$(realpath "$(command -v nvcc)")")/../lib" \
    "$work"/{oddeven,main,"$peers"}.o -o "$work/bench"
  # With the GPUs hidden, every sort must report its failure and none a time.
  CUDA_VISIBLE_DEVICES='' "$work/bench" rows 1000 10 >"$work/$peers.txt"
  grep -q 'algorithm=oddeven.*status=failed' "$work/$peers.txt"
  [[ $(grep -c verified "$work/$peers.txt") == 0 ]]
done
grep -q algorithm=cub_segmented "$work/cub.txt"
[[ $(grep -c algorithm=cub "$work/none.txt") == 0 ]]
