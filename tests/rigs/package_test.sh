#!/usr/bin/env bash
# This build's packages are whole, a clone installs, and other projects can use oddeven from both.
# `./dev package` checks the real packages in the same way, after three more builds of the tree.
# shellcheck source=tests/rigs/fixtures/project_rig.sh
source "$(dirname "$0")/fixtures/project_rig.sh"
command -v nvcc >/dev/null || skip "nvcc is needed"

quietly() {
  "$@" >log 2>&1 || fail "$*" "$(tail -n 40 log)"
}

quietly cpack --config "$(dirname "$CUREADY")/CPackConfig.cmake" -B packages
quietly "$checkout/scripts/make-wheel" packages/cuready-*-linux-*.tar.gz "linux_$(uname -m)"
for package in packages/cuready-*-linux-*.tar.gz packages/cuready_*.deb packages/*.whl; do
  "$checkout/scripts/check-package" --any-glibc "$package"
done

# The flags are those of the build under test, so that ccache has every object.
quietly git clone "file://$checkout" clone
export CCACHE_BASEDIR=$PWD/clone
quietly cmake -S clone --preset release -DCUREADY_WARNINGS_AS_ERRORS=ON
quietly cmake --build clone/build --parallel 2
quietly cmake --install clone/build --prefix "$PWD/install prefix"
quietly python3 -m venv venv
quietly venv/bin/pip install --no-index ./clone
rm -rf clone
says "compiled and linked" venv/bin/cuready check
says "compiled and linked" "install prefix/bin/cuready" check

use_oddeven() {
  quietly cmake -S "$checkout/tests/rigs/fixtures/package" -B "$1" -DCMAKE_CUDA_ARCHITECTURES=75 "${@:2}"
  quietly cmake --build "$1"
  quietly "$1/user"
  echo "ok: oddeven $1"
}
use_oddeven found -DCMAKE_PREFIX_PATH="$PWD/install prefix"
use_oddeven fetched -DREPOSITORY="file://$checkout" -DCOMMIT="$(git -C "$checkout" rev-parse HEAD)"
