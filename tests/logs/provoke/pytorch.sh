#!/bin/bash
# PyTorch failures. Needs a CUDA build of PyTorch 2, the toolkit of the same major version, and a GPU.
# shellcheck source=tests/logs/provoke/capture.sh
source "$(dirname "$0")/capture.sh"
torch=$(python3 -c 'import importlib.util as u; print(u.find_spec("torch").submodule_search_locations[0])')
extension='from torch.utils import cpp_extension as e'

capture pytorch-thc-removed.gcc g++ -x c++ "-I$torch/include" -DTHC -c faults.cu
capture pytorch-at-check-removed.gcc g++ -x c++ -std=c++20 "-I$torch/include" -DAT_CHECK_USE -c faults.cu
capture cuda-home-unset.python python3 -c "$extension; e.CUDA_HOME = None; e.CUDAExtension('app', ['kernel.cu'])"
capture pytorch-arch-list-no-gpu.python env -u TORCH_CUDA_ARCH_LIST CUDA_VISIBLE_DEVICES= \
  python3 -c "$extension; e.load('app', ['kernel.cu'], build_directory='.')"
capture gpu-out-of-memory.python python3 -c "import torch; torch.empty(1 << 40, device='cuda')"
