#!/usr/bin/env bash
# Builds both templates with the real nvcc, and runs them on a GPU if there is one.
fixtures=$(cd "$(dirname "$0")/fixtures" && pwd)
# shellcheck source=tests/rigs/fixtures/project_rig.sh
source "$fixtures/project_rig.sh"

command -v nvcc >/dev/null || skip "no nvcc"
hello="R&D's \"你好\"; \$x"
"$CUREADY" new "$hello" >/dev/null
"$CUREADY" new sort --template sort >/dev/null

(cd sort && cmake --preset release && cmake --build --preset release) >build.log 2>&1 ||
  fail "the sort template does not build without cuready" "$(cat build.log)"
says "a number of keys" sort/build/release/sort many

if has_gpu; then
  says PASS "$CUREADY" run "$hello"
  says "100% tests passed" env -C sort ctest --preset release
  for count in 0 1 2 3 511 512 513 1025 2049 50000 300001; do
    says PASS sort/build/release/sort $count
  done
  says FAIL env CUDA_VISIBLE_DEVICES= sort/build/release/sort 1
else
  says "FAIL: " "$CUREADY" run "$hello"
  says "0% tests passed, 1 tests failed" env -C sort ctest --preset release
fi
