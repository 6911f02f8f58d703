#!/usr/bin/env bash
# Has real MSBuild evaluate a generated solution. Microsoft's and NVIDIA's imports are stand-ins.
fixtures=$(cd "$(dirname "$0")/fixtures" && pwd)
# shellcheck source=tests/rigs/fixtures/project_rig.sh
source "$fixtures/project_rig.sh"
# shellcheck source=tests/rigs/fixtures/msbuild_rig.sh
source "$fixtures/msbuild_rig.sh"

use_vc_targets "$scratch/targets"
integration=$scratch/toolkit/extras/visual_studio_integration/MSBuildExtensions
mkdir -p "$integration"
echo '<Project/>' | tee "$integration/CUDA 10.0."{props,targets} >/dev/null

"$CUREADY" new "R&D 排序" --template sort >/dev/null
cd "R&D 排序"
touch "src/a&b;\$(c).cu"
"$CUREADY" new . --ide visualstudio --cuda 10.0 --arch sm_61,sm_75 >/dev/null

# With no integration in Visual Studio, the toolkit's own files must be found.
says MSB4019 msbuild R-D.sln
export CUDA_PATH_V10_0=$scratch/toolkit
result=$(msbuild R-D.sln -p:DefaultPlatformToolset=v142)
for expected in "toolset v141" "cuda sort_gpu.cu 64 compute_61,sm_61;compute_75,sm_75" \
  "cuda a&b;\$(c).cu" "host main.cpp;sort_cpu.cpp" "link cudart_static.lib"; do
  says "$expected" echo "$result"
done
says "Header Files" msbuild R-D.vcxproj.filters -getItem:ClInclude

mkdir "$scratch/targets/BuildCustomizations"
echo '<Project/>' | tee "$scratch/targets/BuildCustomizations/CUDA 12.4."{props,targets} >/dev/null
"$CUREADY" new ../hello --ide visualstudio --cuda 12.4 >/dev/null
says "toolset v142" msbuild ../hello/hello.sln -p:DefaultPlatformToolset=v142
says "toolset v143" msbuild ../hello/hello.sln -p:DefaultPlatformToolset=v145

# A template, unpacked by another program's zip and XML readers, is a project too.
touch src/核.cu
"$CUREADY" new . --export-template --cuda 10.0 >/dev/null
python3 "$fixtures/new/instantiate_template.py" "R&D 排序.zip" ../copy Copy
result=$(msbuild ../copy/Copy.vcxproj)
for expected in "toolset v141" "cuda sort_gpu.cu" "cuda 核.cu" "host main.cpp;sort_cpu.cpp"; do
  says "$expected" echo "$result"
done
diff -r src ../copy/src
