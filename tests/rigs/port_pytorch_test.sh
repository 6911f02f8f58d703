#!/usr/bin/env bash
# Ports a program that is written against THC, and builds and runs it with the installed PyTorch.
set -euo pipefail

skip=77
python=${PYTHON:-python3}
torch=$("$python" -c 'import torch; assert torch.cuda.is_available(); print(torch.__path__[0])' \
  2>/dev/null) || { echo "no PyTorch with a GPU"; exit $skip; }
command -v nvcc >/dev/null || { echo "no nvcc"; exit $skip; }

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CUREADY_HOME=$work/state
cp -r "$(dirname "$0")"/../commands/port/fixtures/programs/{torch,check.h} "$work"
cd "$work"

"$CUREADY" port . --write
nvcc -std=c++20 -arch=native -w --expt-relaxed-constexpr torch/extension.cu -o extension \
  -I"$torch/include" -L"$torch/lib" -Xlinker -rpath="$torch/lib",--no-as-needed \
  -ltorch_cuda -ltorch_cpu -lc10_cuda -lc10 -lcublas
./extension | grep -x PASS
