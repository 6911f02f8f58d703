#!/usr/bin/env bash
# short_run.sh FUZZER: runs each target on its seeds and on a fixed sequence of their mutations.
set -euo pipefail

fuzzer=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

status=0
targets=$("$fuzzer" --list)
while read -r name runs; do
  if "$fuzzer" "--target=$name" "$work/$name" -runs="$runs" -seed=1 -reload=0 -use_cmp=0 \
    -keep_seed=1 -timeout=120 -artifact_prefix="$(dirname "$fuzzer")/$name-" >"$work/log" 2>&1; then
    echo "$name: $(grep -a DONE "$work/log")"
  else
    echo "$name: FAILED"
    tail -n 80 "$work/log"
    status=1
  fi
done <<<"$targets"
exit $status
