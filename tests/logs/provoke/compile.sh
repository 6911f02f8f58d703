#!/bin/bash
# Compiler, linker and loader failures. Needs CUDA 13 with cuDNN and cuSPARSE, no GPU driver, and
# under $TOOLCHAINS the conda-forge prefixes cuda-12.0 and gcc-13.
# shellcheck source=tests/logs/provoke/capture.sh
source "$(dirname "$0")/capture.sh"
old=$TOOLCHAINS/cuda-12.0
gcc13=$TOOLCHAINS/gcc-13/bin/x86_64-conda-linux-gnu-g++

capture arch-too-new-for-toolkit.nvcc12 "$old/bin/nvcc" -arch=sm_120 -c kernel.cu
capture arch-too-new-for-toolkit.gencode "$old/bin/nvcc" -gencode arch=compute_100,code=sm_100 -c kernel.cu
capture arch-dropped-by-toolkit.nvcc12 "$old/bin/nvcc" -arch=sm_35 -c kernel.cu
capture arch-dropped-by-toolkit.nvcc13 nvcc -gencode arch=compute_61,code=sm_61 -c kernel.cu
capture arch-name-invalid.empty nvcc -gencode arch=compute_,code=sm_ -c kernel.cu
capture arch-name-invalid.dotted nvcc -arch=sm_8.6 -c kernel.cu
capture gcc-too-new.nvcc12 "$old/bin/nvcc" -ccbin "$gcc13" -c kernel.cu
capture glibc-float32.nvcc12 "$old/bin/nvcc" -ccbin "$gcc13" -allow-unsupported-compiler -c kernel.cu
capture clang-too-new.nvcc13 nvcc -ccbin clang++-22 -c kernel.cu
capture cxx-standard-too-new.nvcc12 "$old/bin/nvcc" -std=c++23 -c kernel.cu
capture nvcc-unknown-option.nvcc13 nvcc -fPIC -c kernel.cu
capture nvcc-not-on-path.make env PATH=/usr/bin:/bin make -f /dev/null --eval 'all: ; nvcc kernel.cu'
capture nvcc-not-on-path.bash env PATH=/usr/bin:/bin bash -c 'nvcc kernel.cu'

echo 'int main() {}' | iconv -t UTF-16 >wide.cu
capture source-is-utf16.nvcc13 nvcc -c wide.cu

mkdir c-only
cp "$(realpath "$(command -v gcc)")" c-only/gcc
capture cc1plus-missing.nvcc13 nvcc -ccbin c-only/gcc -c kernel.cu

# fault NAME MACRO COMMAND...: compiles the part of faults.cu that MACRO selects.
fault() {
  capture "$1" "${@:3}" "-D$2" -c faults.cu
}
host=(g++ -x c++ "-I$cuda/include")
fault deviceprop-fields-removed.nvcc13 CLOCK_RATE nvcc
fault deviceprop-fields-removed.gcc CLOCK_RATE "${host[@]}"
fault deviceprop-fields-removed.clang CLOCK_RATE clang++ -x c++ "-I$cuda/include"
fault texture-references-removed.nvcc13 TEXTURE nvcc
fault warp-intrinsic-without-sync.nvcc13 SHUFFLE nvcc
fault warp-intrinsic-without-sync.ptxas BALLOT nvcc
fault atomicadd-double-needs-sm60.nvcc12 ATOMIC_USE "$old/bin/nvcc"
fault atomicadd-double-redefined.nvcc13 ATOMIC_DEFINITION nvcc
fault cccl-needs-newer-cxx.nvcc13 THRUST_SORT nvcc -std=c++14
fault thrust-include-missing.nvcc13 THRUST_SORT nvcc
fault device-function-needs-rdc.ptxas EXTERN_DEVICE nvcc
fault samples-helper-header-missing.nvcc13 SAMPLES nvcc
fault cuda-headers-not-found.gcc CLOCK_RATE "$gcc13" -x c++
fault cuda-headers-not-found.clang CLOCK_RATE clang++ -x c++ -nostdinc
fault cudnn-not-installed.gcc CUDNN "$gcc13" -x c++
fault cudnn8-api-removed.gcc CUDNN "${host[@]}"
fault cusparse-api-removed.nvcc13 CUSPARSE nvcc
fault runtime-api-removed.nvcc13 THREAD_SYNCHRONIZE nvcc
fault runtime-api-signature-changed.gcc CONTEXT "${host[@]}"
fault overload-by-return-type.nvcc13 RETURN_TYPE nvcc
fault host-constexpr-in-device-code.nvcc13 CONSTEXPR nvcc
fault intrinsic-needs-newer-arch.nvcc12 DP4A "$old/bin/nvcc"
fault shared-memory-exceeded.ptxas SHARED nvcc
fault cuda-source-compiled-as-cxx.gcc SHUFFLE g++ -x c++
fault none.typo TYPO nvcc
fault none.header OTHER_HEADER nvcc

mkdir partial
cp "$cuda/include/cudnn.h" partial/
fault cudnn-headers-partly-copied.gcc CUDNN "$gcc13" -x c++ -Ipartial "-I$old/targets/x86_64-linux/include"

nvcc -ptx kernel.cu
capture ptxas-older-than-ptx.ptxas12 "$old/bin/ptxas" -arch=sm_75 kernel.ptx

nvcc -c kernel.cu
nvcc -dc kernel.cu -o relocatable.o
capture link-cudart-missing.ld env -u LIBRARY_PATH "$gcc13" kernel.o -lcudart
capture link-cudart-missing.lld env -u LIBRARY_PATH g++ -fuse-ld=lld kernel.o -lcudart
capture link-cudart-missing.undefined g++ kernel.o
capture link-libcuda-missing.ld env -u LIBRARY_PATH g++ kernel.o -lcuda
capture link-libcuda-missing.mold env -u LIBRARY_PATH g++ -fuse-ld=mold kernel.o -lcuda
capture cudnn-not-installed.gold env -u LIBRARY_PATH g++ -fuse-ld=gold kernel.o -lcudnn
capture device-link-missing.ld g++ relocatable.o "-L$cuda/lib64" -lcudart
capture none.link g++ kernel.o "-L$cuda/lib64" -lcudart -lno_such_library

"$old/bin/nvcc" -cudart shared kernel.cu -o shared12
capture cuda-soname-other-version.loader ./shared12
nvcc kernel.o -o kernel
capture driver-too-old.no-driver ./kernel
mkdir stubs
ln -s "$cuda/lib64/stubs/libcuda.so" stubs/libcuda.so.1
capture stub-libcuda-loaded.runtime env LD_LIBRARY_PATH=stubs ./kernel
