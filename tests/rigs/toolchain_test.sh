#!/usr/bin/env bash
# Installs real toolchains with micromamba and with pip, and builds unmodified projects under them.
set -euo pipefail

fixtures=$(cd "$(dirname "$0")/fixtures/toolchain" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CUREADY_HOME="$scratch/cuready's home"
export MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-${CUREADY_RIG_CACHE:-$HOME/.cache/cuready-rigs}/mamba}
unset CUDACXX LIBRARY_PATH

# expect TEXT COMMAND...: the command succeeds and prints that.
expect() {
  local output
  if ! output=$("${@:2}" 2>&1) || [[ $output != *"$1"* ]]; then
    printf 'FAIL: %s\nexpected: %s\n%s\n' "${*:2}" "$1" "$output"
    exit 1
  fi
  echo "ok: ${*:2}"
}

# The programs are run outside cuready's environment, where any other runtime could be loaded.
build_projects() {
  local expected=$1 program project
  expect "" "$CUREADY" exec -- make
  for project in cmake findcuda; do
    expect "" "$CUREADY" exec -- sh -c "cmake -S $project -B $project/b && cmake --build $project/b"
  done
  for program in ./by_path ./by_home cmake/b/app findcuda/b/app; do
    expect "$expected" "$program"
    expect "libcudart.so.${expected:5:2} => $CUREADY_HOME" ldd "$program"
  done
  expect "libcuda.so.1" readelf -d driver
}

enter_project() {
  cp -r "$fixtures" "$scratch/$1"
  cd "$scratch/$1"
}

by_micromamba() {
  enter_project conda
  # 12.4's package forbids GCC 13 in its own prefix, and its nvcc ignores NVCC_CCBIN.
  local choice=(--cuda 12.4 --compiler gcc-13 --arch "sm_53,sm_90")
  expect "compiled and linked" "$CUREADY" toolchain install "${choice[@]}"
  expect "" "$CUREADY" toolchain use "${choice[@]}"

  # A link to nvcc, first on PATH, must not be what a build runs.
  mkdir links
  ln -s "$CUREADY_HOME/toolchains/cuda-12.4/bin/nvcc" links/nvcc
  PATH=$PWD/links:$PATH build_projects "nvcc 12.4 gcc 13 archs 530,900 runtime 12040"
  expect "libstdc++.so.6 => $CUREADY_HOME/toolchains/gcc-13" ldd by_path
  expect "compute_53" "$CUREADY" exec -- nvcc -arch=native --dryrun -c report.cu

  # With no pin, an architecture that CUDA 13 dropped leads to a 12.x toolkit.
  rm cuready.toml
  expect '"cuda": "12.' "$CUREADY" env --json --arch sm_53

  expect "Removed" "$CUREADY" toolchain remove gcc-13
  expect "Removed" "$CUREADY" toolchain remove 12.4
}

by_pip() {
  enter_project wheels
  mkdir only
  local program
  for program in /usr/bin/*; do
    [[ ${program##*/} =~ ^(micromamba|mamba|conda|python3?)$ ]] || echo "$program"
  done | xargs -d '\n' ln -s -t only
  ln -s "$(python3 -c 'import sys; print(sys.executable)')" only/python3
  expect "with pip" env -u CONDA_EXE -u MAMBA_EXE PATH="$PWD/only" \
    "$CUREADY" toolchain install --cuda 13.1 --arch sm_90
  expect "" "$CUREADY" toolchain use 13.1 --arch sm_90
  build_projects "nvcc 13.1 gcc $(g++ -dumpversion) archs 900 runtime 13010"
}

ran=false
if command -v micromamba >/dev/null; then
  by_micromamba
  ran=true
else
  echo "skipped: there is no micromamba"
fi
if python3 -m pip --version >/dev/null 2>&1; then
  by_pip
  ran=true
else
  echo "skipped: there is no pip"
fi
$ran || exit 77
