#!/bin/bash
# Run-time failures. Needs CUDA 13 and a GPU of compute capability 9.0.
# shellcheck source=tests/logs/provoke/capture.sh
source "$(dirname "$0")/capture.sh"

nvcc -gencode arch=compute_75,code=sm_75 kernel.cu -o turing &
nvcc -arch=sm_90 launches.cu "-L$cuda/lib64/stubs" -lcuda -o launches
wait

capture no-kernel-image.runtime ./turing
capture no-driver-present.runtime env CUDA_VISIBLE_DEVICES= ./turing
capture invalid-argument.empty-grid ./launches empty-grid
capture invalid-argument.large-block ./launches large-block
capture too-many-launch-resources.runtime ./launches registers
capture ptx-too-new-for-driver.driver ./launches future-ptx
capture illegal-memory-access.runtime ./launches null-pointer
capture device-side-assert.runtime ./launches assert
capture gpu-out-of-memory.runtime ./launches huge
capture invalid-device-ordinal.runtime ./launches ordinal
