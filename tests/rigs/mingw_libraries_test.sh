#!/usr/bin/env bash
# The libraries that cuready uses compile and link for Windows, into one self-contained program.
set -euo pipefail

compiler=x86_64-w64-mingw32-g++-posix
command -v $compiler >/dev/null || exit 77
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Links to these headers alone, since /usr/include also holds Linux's C library.
mkdir "$work/include"
for name in CLI fmt nlohmann toml++ tl boost dtl; do
  ln -s "/usr/include/$name" "$work/include/$name"
done

cmake -S "$root/tests/rigs/fixtures/mingw" -B "$work/build" -G Ninja -DCUREADY_ROOT="$root" \
  -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=${compiler/g++/gcc} -DCMAKE_CXX_COMPILER=$compiler \
  -DCMAKE_INCLUDE_PATH="$work/include" -DZLIB_ROOT=/usr/x86_64-w64-mingw32 \
  -DZLIB_LIBRARY=/usr/x86_64-w64-mingw32/lib/libz.a
cmake --build "$work/build" --parallel 1

imports=$(x86_64-w64-mingw32-objdump -p "$work/build/libraries.exe" | sed -n 's/.*DLL Name: //p')
echo "imports: $imports"
[[ $imports == *KERNEL32.dll* && ! $imports =~ (lib|zlib) ]]
