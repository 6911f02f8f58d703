#!/bin/sh
# Written by cuready. Runs nvcc with the chosen host compiler and for the chosen GPUs, whichever the
# command names. Code that was written for a GPU before Volta keeps that virtual architecture where
# the toolkit has one, so that its warps still run in lockstep.
# shellcheck disable=SC2154,SC2086
# settings

set -f
older='' has_newer='' output=''
note_architectures() {
  for number in $(echo "$1" | tr -c '0-9\n' ' '); do
    if [ "$number" -ge 70 ]; then
      # cuready itself names the chosen ones to CMake and PyTorch.
      case " $cuready_gpus " in *" $number "*) ;; *) has_newer=1 ;; esac
    elif [ "$number" -gt "${older:-0}" ] && [ "$number" -le "${cuready_gpus%% *}" ]; then
      older=$number
    fi
  done
}

left=$# option=''
while [ "$left" -gt 0 ]; do
  case $option$1 in
    -arch | --gpu-architecture | -gencode | --generate-code | -code | --gpu-code | -ccbin | --compiler-bindir)
      option=$1=
      ;;
    -arch=* | --gpu-architecture=* | -gencode=* | --generate-code=*)
      note_architectures "$1"
      option=''
      ;;
    -code=* | --gpu-code=* | -ccbin=* | --compiler-bindir=*) option='' ;;
    -ptx | --ptx | -E | --preprocess) output=ptx && set -- "$@" "$1" ;;
    -cubin | --cubin) output=cubin && set -- "$@" "$1" ;;
    *) set -- "$@" "$1" ;;
  esac
  shift
  left=$((left - 1))
done

# A command that names nothing gets 52, the default of CUDA 11 and 12.
virtual=${older:-52}
[ "$virtual" -ge "$cuready_oldest" ] || virtual=$cuready_oldest
if [ "$virtual" -ge 70 ] || [ "$virtual" -gt "${cuready_gpus%% *}" ] || [ "$has_newer/$older" = 1/ ]; then
  virtual=${cuready_gpus%% *}
fi

case $output in
  ptx) set -- "-arch=compute_$virtual" "$@" ;;
  cubin) set -- "-gencode=arch=compute_$virtual,code=sm_${cuready_gpus%% *}" "$@" ;;
  *)
    set -- "-gencode=arch=compute_$virtual,code=compute_$virtual" "$@"
    for gpu in $cuready_gpus; do
      set -- "-gencode=arch=compute_$virtual,code=sm_$gpu" "$@"
    done
    ;;
esac
exec "$cuready_program" -ccbin "$cuready_compiler" -Wno-deprecated-gpu-targets "$@"
