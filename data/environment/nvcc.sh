#!/bin/sh
# Written by cuready. Runs nvcc with the chosen host compiler and architectures, unless the
# command names its own.
# shellcheck disable=SC2154,SC2086
# settings

has_compiler='' has_arch='' is_single=''
note() {
  case $1 in
    -ccbin* | --compiler-bindir*) has_compiler=1 ;;
    -arch* | --gpu-architecture* | -gencode* | --generate-code*) has_arch=1 ;;
    -ptx | --ptx | -cubin | --cubin | -optix-ir | --optix-ir | -E | --preprocess) is_single=1 ;;
  esac
}

# Without a GPU, nvcc takes -arch=native to mean its default, so the chosen ones replace it.
case " $* " in
  *[=\ ]native\ *)
    left=$#
    while [ "$left" -gt 0 ]; do
      case "$1 ${2-}" in
        '-arch native' | '--gpu-architecture native') shift && left=$((left - 1)) ;;
        '-arch=native '* | '--gpu-architecture=native '*) ;;
        *) set -- "$@" "$1" ;;
      esac
      shift
      left=$((left - 1))
    done
    ;;
esac

set -f
for word in "$@" ${NVCC_PREPEND_FLAGS-} ${NVCC_APPEND_FLAGS-}; do
  note "$word"
done
if [ -z "$has_arch" ] && [ -n "$is_single" ]; then
  set -- "$cuready_single_arch" "$@"
elif [ -z "$has_arch" ]; then
  set -- $cuready_archs "$@"
fi
if [ -z "$has_compiler" ]; then
  set -- -ccbin "$cuready_compiler" "$@"
fi
exec "$cuready_program" "$@"
