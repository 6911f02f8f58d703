#!/usr/bin/env bash
# Compares `inspect` with cuobjdump on what real toolkits write, and on NVIDIA's own libraries.
fixtures=$(cd "$(dirname "$0")/fixtures" && pwd)
# shellcheck source=tests/rigs/fixtures/project_rig.sh
source "$fixtures/project_rig.sh"

command -v nvcc >/dev/null || skip "no nvcc"
need cuda-12.0 cuda-nvcc-impl cuda-version=12.0
need cuda-12.9 cuda-nvcc-impl cuda-version=12.9
need cuobjdump cuda-cuobjdump cuda-version=13.0
old=$rig_cache/cuda-12.0/bin/nvcc
recent=$rig_cache/cuda-12.9/bin/nvcc
kernel=$fixtures/../../binaries/fixtures/kernel.cu
both() { echo "-gencode=arch=compute_$1,code=[sm_$1,compute_$1]"; }

"$old" -allow-unsupported-compiler -c "$(both 52)" "$(both 90a)" "$kernel" -o old.o
"$old" -allow-unsupported-compiler -fatbin "$(both 80)" -Xfatbin -compress-all "$kernel" -o lz4.fatbin
"$recent" -fatbin "$(both 100f)" "$(both 120a)" --no-compress "$kernel" -o plain.fatbin
"$recent" -fatbin "$(both 90)" --compress-mode=size -Xfatbin -compress-all "$kernel" -o zstd.fatbin
nvcc "$(both 75)" "$(both 90a)" "$fixtures/inspect/answer.cu" -o program
ar rcs old.a old.o

files=(old.o old.a lz4.fatbin plain.fatbin zstd.fatbin program)
for library in "$(dirname "$(realpath "$(command -v nvcc)")")"/../lib64/libcu{blas,rand}.so; do
  [[ ! -e $library ]] || files+=("$library")
done
python3 "$fixtures/inspect/compare_with_cuobjdump.py" "$CUREADY" "$rig_cache/cuobjdump/bin/cuobjdump" \
  "${files[@]}"

says '"cuda": "12.0"' "$CUREADY" inspect lz4.fatbin --json
says '"cuda": "12.9"' "$CUREADY" inspect plain.fatbin --json
says '"cuda": "12.9"' "$CUREADY" inspect zstd.fatbin --json
