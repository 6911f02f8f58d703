#!/usr/bin/env bash
# cuready.exe under Wine: env, build and run with the toolset that the toolkit accepts, which is not
# Visual Studio's default. The compilers and build tools are stand-ins.
# shellcheck source=tests/rigs/fixtures/wine.sh
source "$(dirname "$0")/fixtures/wine.sh"

give_gpu 61 10.2 441.22
STUDIO_ROOT="$drive_c/软件 (x86)/VS & Co" lay_out_visual_studio 2019 16.11.34601.136 14.29.30133 14.16.27023
lay_out_cuda 10.0
toolset='C:\软件 (x86)\VS & Co\VC\Tools\MSVC\14.16.27023'
mkdir "$drive_c/built"
stand_in "$drive_c/built/app.exe" <<<'arguments
  exit 5'
# A build must leave code for the GPU, so this stand-in holds a real fat binary.
printf '.section .nv_fatb,"dr"\n.incbin "%s"\n' "$source_root/tests/binaries/fixtures/cuda12.fatbin" >"$drive_c/built/kernel.s"
"$mingw-g++-posix" -static -s -std=c++17 -municode "$wine_fixtures/stand_in.cpp" \
  "$drive_c/built/kernel.s" -o "$drive_c/built/app.exe"

echo "exec and env give that toolset's Developer Command Prompt"
ends_with 0 cuready_exe exec -- cl -Fonothing.obj
INCLUDE='C:\other\include' VCToolsVersion=14.29.30133 ends_with 0 cuready_exe env
shows "\$env:VCToolsVersion = '14.16.27023'"
shows "\$env:CUDA_PATH_V10_0 = 'C:\\Program Files\\NVIDIA GPU Computing Toolkit\\CUDA\\v10.0'"
shows 'C:\%E8%BD%AF%E4%BB%B6 (x86)\VS & Co\VC\Tools\MSVC\14.16.27023\include;'
lacks 14.29.30133
[[ $(tr -d '\0' <"$calls" | grep -c '^vcvarsall') == 1 ]] || fail "vcvarsall.bat's answer was not kept"
cuready_exe env --shell cmd >cuda.cmd
shows "@set \"INCLUDE=$toolset\\include;" cuda.cmd
ends_with 2 cuready_exe env --shell bash
shows 'cuready exec -- bash' "$err"
ends_with 0 cuready_exe env --persist --yes
shows VCToolsVersion Documents/WindowsPowerShell/profile.ps1
ends_with 0 cuready_exe undo
[[ ! -e Documents/WindowsPowerShell/profile.ps1 ]] || fail "the profile is still there"

echo "A lone file is built once, for this GPU, and run"
mkdir "我的 project" && cd "我的 project"
echo 'int main() {}' >'my kernel.cu'
printf 'my\\ kernel.obj : my\\ kernel.cu\r\n' >"$drive_c/built/rule.d"
script_nvcc 10.0 <<'SCRIPT'
when -M
  make C:\built\rule.d
otherwise
  require VCToolsVersion 14.16.27023
  make C:\built\app.exe
SCRIPT
ends_with 0 cuready_exe build --json 'my kernel.cu'
shows '--use-local-env "my kernel.cu" -o' "$err"
shows '-gencode=arch=compute_61,code=sm_61' "$err"
program=$(find "$user_folder/AppData/Local/cuready" -name 'my kernel.exe')
cp "$drive_c/built/app.exe.script" "$program.script"
ends_with 5 cuready_exe run 'my kernel.cu' -- 'an argument'
shows '[an argument]'
lacks nvcc "$err"
echo crash >"$program.script"
ends_with 5 cuready_exe run 'my kernel.cu' # Wine passes on the low byte of 0xC0000005.
shows 'my kernel.exe crashed with exception 0xC0000005' "$err"
lacks gdb "$err"

echo "A failed build is explained"
echo '// changed' >>'my kernel.cu'
script_nvcc 10.0 <<'SCRIPT'
otherwise
  complain nvcc fatal   : Unsupported gpu architecture 'compute_86'
  exit 1
SCRIPT
ends_with 1 cuready_exe build --json
shows compute_86

echo "A new project is built by CMake with NMake, or with Ninja where there is one"
stand_in "$drive_c/Tools/cmake.exe" <<'SCRIPT'
when --version
  print cmake version 3.28.3
when --build
  copy C:\built\app.exe > build\cuready\hello.exe
  copy C:\built\app.exe.script > build\cuready\hello.exe.script
otherwise
  require VCToolsVersion 14.16.27023
  require CUDACXX C:/Program Files/*/v10.0/bin/nvcc.exe
  require CUDAARCHS 61
SCRIPT
ends_with 0 cuready_exe new hello
ends_with 5 cuready_exe run hello -- hello 1000
shows '"-GNMake Makefiles" -DCMAKE_BUILD_TYPE=Release' "$err"
shows '[1000]'
stand_in "$drive_c/Tools/ninja.exe" <<<'print 1.11.1'
ends_with 0 cuready_exe build hello
shows -GNinja "$err"

echo "A solution is built by MSBuild with that toolset"
stand_in "$studio_root/MSBuild/Current/Bin/MSBuild.exe" <<<'copy C:\built\app.exe > x64\Release\sample.exe'
mkdir sample && touch sample/{sample.sln,sample.vcxproj,Makefile}
ends_with 0 cuready_exe build --json sample
shows 'sample.sln' "$err"
shows '-p:PlatformToolset=v141 -p:VCToolsVersion=14.16.27023' "$err"
shows 'sample/x64/Release/sample.exe'

echo "A line in cuready.toml is for cmd"
mkdir lines
cat >lines/cuready.toml <<'TOML'
[build]
command = 'cl -Fofirst.obj && cl "-Fosecond one.obj"'
[run]
command = 'C:\built\app.exe fixed'
TOML
ends_with 5 cuready_exe run lines -- -n 'a&b' 100%
diff "$out" <(printf '[%s]\n' fixed -n 'a&b' 100%) || fail "the arguments were changed"
[[ -f 'lines/second one.obj' ]] || fail "the line was not run whole"

echo "Two builds of one project take turns"
sed -i 's/^when --build$/&\n  await C:\\go/' "$drive_c/Tools/cmake.exe.script"
cuready_exe build hello >first.log 2>&1 &
first=$!
cuready_exe build hello >second.log 2>&1 &
second=$!
eventually grep 'Waiting for another build' first.log second.log
touch "$drive_c/go"
wait $first || fail "$(cat first.log)"
wait $second || fail "$(cat second.log)"

echo "A toolset that Visual Studio cannot set up is named"
rmdir "$studio_root/VC/Tools/MSVC/14.16.27023/include"
ends_with 1 cuready_exe exec -- cl
shows "Toolset directory for version '14.16.27023' was not found" "$err"
