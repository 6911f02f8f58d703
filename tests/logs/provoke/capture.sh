# shellcheck shell=bash
# Shared by the scripts beside it, which provoke real failures and save what the tools print.
# Each takes the folder for the logs. A log is named CAUSE.TOOL.log; the cause "none" is not about CUDA.

set -u
logs=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$(dirname "${BASH_SOURCE[0]}")"/sources/* "$scratch"
cd "$scratch" || exit
# shellcheck disable=SC2034  # The scripts that source this one use it.
cuda=${CUDA_13:-$(dirname "$(dirname "$(command -v nvcc)")")}

# capture NAME COMMAND...: saves the output of a command that must fail, with local folders renamed.
capture() {
  local name=$1
  shift
  if "$@" >output.txt 2>&1; then
    echo "$name: the command did not fail" >&2
    return 1
  fi
  sed -e "s|$PATH|/usr/bin|g" -e "s|$scratch|/home/user/app|g" -e "s|${TOOLCHAINS:-/opt}|/opt|g" \
    output.txt >"$logs/$name.log"
}
