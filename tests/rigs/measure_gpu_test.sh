#!/usr/bin/env bash
# `profile` and `bench` on a real GPU. Without one it is skipped.
set -euo pipefail

command -v nvcc >/dev/null && nvidia-smi -L >/dev/null 2>&1 || exit 77
subject=$(realpath "$(dirname "$0")/../observe/fixtures/subject.cu")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export CUREADY_HOME=${CUREADY_HOME:-$work/home}

# shows PATTERN ARGUMENT...: cuready must succeed, and print a match.
shows() {
  "$CUREADY" "${@:2}" | tee out
  grep -qE -- "$1" out
}

nvcc -arch=native "$subject" -o subject
shows '^spin<20> +10 +20[0-9] ms' profile -- ./subject healthy
shows '100 launches of k were rejected: 2,000 threads a block, and the limit is 1,024' \
  profile -- ./subject rejected
shows 'A kernel used an illegal address' profile -- ./subject fault
shows '^k +10 ' profile -- ./subject fork
shows 'oddeven +[0-9.]+ [mu]s' bench --suite all --sizes 1000
