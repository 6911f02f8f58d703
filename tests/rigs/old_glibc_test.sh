#!/usr/bin/env bash
# The one module that calls the C library needs nothing newer than glibc 2.17, so that a release's
# packages will build.
# shellcheck source=tests/rigs/fixtures/project_rig.sh
source "$(dirname "$0")/fixtures/project_rig.sh"
[[ $(uname -m) == x86_64 ]] || skip "the cross compiler runs on x86-64"

compiler=$("$checkout/scripts/old-glibc-compiler" aarch64)
cmake -S "$checkout" --preset linux-aarch64 -B build -DCUREADY_COMPILER_PREFIX="$compiler" \
  -DCMAKE_CXX_FLAGS_RELEASE=-O0 >/dev/null
mapfile -t objects < <(ninja -C build -t inputs cuready_host | grep 'cuready_host\.dir.*\.o$')
((${#objects[@]} > 0)) || fail "the host module has no objects"
ninja -C build -j 1 "${objects[@]}"
