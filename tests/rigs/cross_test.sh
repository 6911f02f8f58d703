#!/usr/bin/env bash
# Cross-builds for a stand-in board behind a real sshd, and runs the results under qemu-user against
# the board's own files.
fixtures=$(cd "$(dirname "$0")/fixtures" && pwd)
# shellcheck source=tests/rigs/fixtures/project_rig.sh
source "$fixtures/project_rig.sh"
# shellcheck source=tests/rigs/fixtures/board/furnish.sh
source "$fixtures/board/furnish.sh"
# shellcheck source=tests/rigs/fixtures/servers.sh
source "$fixtures/servers.sh"

[[ $(nvcc --version 2>&1) == *"release 13.0"* ]] || skip "no nvcc 13.0"
command -v aarch64-linux-gnu-g++ >/dev/null || skip "no cross compiler for aarch64"
command -v qemu-aarch64 >/dev/null || skip "no qemu-user"
need_board_parts
go_private

board=$scratch/board
export CUREADY_HOME="$scratch/my home"
furnish_board "$board" "$(dirname "$(realpath "$(command -v nvcc)")")/../include"
start_sshd board 2201 "ForceCommand unshare --mount $fixtures/board/enter $board"
"$CUREADY" target add board ssh://board --ssh-config ssh/config >/dev/null
"$CUREADY" new hello >/dev/null

# on_board NAME: runs the program of that name that was sent to the board.
on_board() {
  qemu-aarch64 -L "$board" -E LD_LIBRARY_PATH=/lib/aarch64-linux-gnu:/usr/local/cuda/targets/aarch64-linux/lib \
    "$(find "$board/home" -type f -name "$1")"
}

flash_board "$board" "Jetson Nano 2GB" tegra210 "R32 (release), REVISION: 5.0" 10.2.89
says "(JetPack 4.5)" "$CUREADY" doctor --on board
says "newer than board can run, which is CUDA 10.2" "$CUREADY" build hello --cross board

flash_board "$board" "Jetson AGX Thor" tegra264 "R38 (release), REVISION: 2.0" 13.0.48
says "Sent to board" "$CUREADY" build hello --cross board
says "aarch64" "$CUREADY" inspect "$(find hello/build -name main.cu.o)" --gpu sm_110
says "from machine code for sm_110" "$CUREADY" inspect hello/build/cuready-board/hello --gpu sm_110
# That is the real runtime's answer where there is no driver.
says "driver version is insufficient" on_board hello

cp -r "$fixtures/board/project" greet
"$CUREADY" build greet --cross board >again.txt 2>&1 || fail "$(cat again.txt)"
! grep Copying again.txt || fail "the board's files were copied twice"
says "hello from aarch64, with libstdc++ 8 and cudaSuccess" on_board greet

# Only qemu can start it on the stand-in. It finds the libraries through what cuready sets.
echo "project data" >greet/data.txt
# shellcheck disable=SC2016
says "project data hello from aarch64" "$CUREADY" run greet --cross board -- \
  sh -c 'echo "$(cat data.txt)" "$(qemu-aarch64 -E "LD_LIBRARY_PATH=$LD_LIBRARY_PATH:/lib/aarch64-linux-gnu" \
    "$(find ~/.cache/cuready/cross -name greet)")"'

echo '__global__ void idle() {} int main() { idle<<<1, 1>>>(); }' >"lone file.cu"
says "Sent to board" "$CUREADY" build "lone file.cu" --cross board
[[ -z $(find "$board/home" -name 'libc.so*') ]] || fail "the board was sent its own C library"

mkdir plain
printf '#include <cstdio>\n#include <added.h>\nint main() { std::puts(WORD); }\n' >plain/plain.cpp
echo "plain:" >plain/Makefile
echo '#define WORD "installed later"' >"$board/usr/include/added.h"
says "Sent to board" "$CUREADY" build plain --cross board
says "installed later" on_board plain

# A Makefile that names this machine's compiler makes a program that must not be sent.
mkdir native
echo 'int main() {}' >native/native.cpp
printf 'CXX = /usr/bin/g++\nnative:\n' >native/Makefile
says "[wrong-cpu-architecture]" "$CUREADY" build native --cross board
[[ -z $(find "$board/home" -name native) ]] || fail "a program for x86-64 was sent"
