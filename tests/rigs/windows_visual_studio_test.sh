#!/usr/bin/env bash
# The real cuready.exe, under Wine, on three laid-out machines; real MSBuild evaluates what it
# generates. Visual Studio, the toolkit and the driver are stand-ins.
fixtures=$(cd "$(dirname "$0")/fixtures" && pwd)
# shellcheck source=tests/rigs/fixtures/wine.sh
source "$fixtures/wine.sh"
# shellcheck source=tests/rigs/fixtures/msbuild_rig.sh
source "$fixtures/msbuild_rig.sh"

# problems_are ID...: the errors and warnings in the last command's JSON.
problems_are() {
  local found
  found=$(python3 -c 'import json, sys
print(*[one["id"] for one in json.load(sys.stdin)["findings"] if one["severity"] != "note"])' <"$out")
  [[ $found == "$*" ]] || fail_here "found '$found' instead of '$*'"
}

# start_machine YEAR VERSION TOOLSET CUDA: in place of the last one.
start_machine() {
  rm -rf "$drive_c"/Program\ Files{," (x86)"}/{"Microsoft Visual Studio","NVIDIA GPU Computing Toolkit"}
  unset "${!CUDA_PATH@}"
  WINEPATH='C:\Tools'
  lay_out_visual_studio "$1" "$2" "$3"
  lay_out_cuda "$4"
  extensions=$cuda_root/extras/visual_studio_integration/MSBuildExtensions
  echo '<Project/>' | tee "$extensions/CUDA $4".{props,targets} >/dev/null
  use_vc_targets "$studio_root/MSBuild/Microsoft/VC/v${2%%.*}0"
}

give_gpu 75

echo "Visual Studio 2019 with v142 alone, and CUDA 10.0"
start_machine 2019 16.11.34601.136 14.29.30133 10.0
ends_with 1 cuready_exe doctor --json
problems_are msvc-too-new vs-integration-missing
ends_with 1 cuready_exe doctor
shows "setup.exe\" modify --installPath \"$(native "$studio_root")\" --add Microsoft.VisualStudio.Component.VC.v141.x86.x64"

# Wine makes a folder's permissions of its mode.
chmod a-w "$vc_targets/BuildCustomizations"
ends_with 1 cuready_exe doctor --fix --yes --json
problems_are needs-administrator msvc-too-new vs-integration-missing
chmod u+w "$vc_targets/BuildCustomizations"

ends_with 1 cuready_exe doctor --fix --yes --json
problems_are msvc-too-new
diff -r "$extensions" "$vc_targets/BuildCustomizations"
ends_with 0 cuready_exe undo
[[ -z $(ls -A "$vc_targets/BuildCustomizations") ]] || fail_here "undo left files behind"
ends_with 1 cuready_exe doctor --fix --yes

add_toolset 14.16.27023
ends_with 0 cuready_exe doctor --json
problems_are
ends_with 0 cuready_exe new "R&D 排序" --template sort --ide visualstudio
ends_with 0 msbuild "R&D 排序/R-D.sln" -p:DefaultPlatformToolset=v142
shows "toolset v141"
shows "tools []"
shows "v160/BuildCustomizations"
shows "cuda sort_gpu.cu 64 compute_75,sm_75"

set_registry 'HKCU\Software\Microsoft\Windows\CurrentVersion\Explorer\User Shell Folders' Personal 'C:\OneDrive\文档'
ends_with 0 cuready_exe new --export-template
python3 "$fixtures/new/instantiate_template.py" \
  "$drive_c/OneDrive/文档/Visual Studio 2019/Templates/ProjectTemplates/CUDA 10.0 hello.zip" made Made
ends_with 0 msbuild made/Made.vcxproj
shows "toolset v141"
shows "cuda main.cu"
ends_with 0 cuready_exe undo
[[ ! -e "$drive_c/OneDrive/文档/Visual Studio 2019" ]] || fail_here "undo left the template behind"

echo "Visual Studio 2022 17.11, and CUDA 12.1"
start_machine 2022 17.11.35303.130 14.41.34120 12.1
cp "$extensions"/* "$vc_targets/BuildCustomizations"
ends_with 1 cuready_exe doctor --json --save machine.json
problems_are msvc-too-new
shows STL1002
shows Microsoft.VisualStudio.Component.VC.14.39.17.9.x86.x64
ends_with 1 "$CUREADY" doctor --json --from machine.json
problems_are msvc-too-new
add_toolset 14.39.33519
ends_with 0 cuready_exe new pinned --ide visualstudio
ends_with 0 msbuild pinned/pinned.sln
shows "toolset v143"
shows "tools [14.39.33519]"

echo "A healthy machine, with no vswhere"
start_machine 2022 17.11.35303.130 14.41.34120 12.4
cp "$extensions"/* "$vc_targets/BuildCustomizations"
rm "$drive_c/Program Files (x86)/Microsoft Visual Studio/Installer/vswhere.exe"
ends_with 0 cuready_exe doctor --json
problems_are
ends_with 0 cuready_exe doctor --fix --yes
shows "CUDA 12.4.100, MSVC 19.41, sm_75"
shows "nothing to change"
