#!/usr/bin/env bash
# The proof compiles and links for a Jetson Nano's GPU, as C++14 with the Nano's GCC.
fixtures=$(cd "$(dirname "$0")/fixtures" && pwd)
# shellcheck source=tests/rigs/fixtures/project_rig.sh
source "$fixtures/project_rig.sh"

need cuda-12.0 cuda-nvcc-impl cuda-version=12.0
need nano cmake=3.10.2 gxx_impl_linux-64=7.5.0
export CUDACXX=$rig_cache/cuda-12.0/bin/nvcc
export CUDAHOSTCXX=$rig_cache/nano/bin/x86_64-conda-linux-gnu-g++

says "g++ 7.5.0, sm_53" "$CUREADY" check --arch sm_53 --compiler gcc-7
says "from machine code for sm_53" "$CUREADY" inspect "$CUREADY_HOME"/cache/payloads/proof-*/proof --gpu sm_53
