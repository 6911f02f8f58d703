#!/usr/bin/env bash
# Has real MSBuild evaluate a generated solution. Microsoft's and NVIDIA's imports are stand-ins.
fixtures=$(cd "$(dirname "$0")/fixtures" && pwd)
# shellcheck source=tests/rigs/fixtures/project_rig.sh
source "$fixtures/project_rig.sh"

need dotnet dotnet-sdk=10
export DOTNET_ROOT=$rig_cache/dotnet/lib/dotnet DOTNET_CLI_HOME=$scratch
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
export DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
export MSBUILDDISABLENODEREUSE=1

integration=$scratch/toolkit/extras/visual_studio_integration/MSBuildExtensions
mkdir -p targets "$integration"
echo '<Project/>' |
  tee targets/Microsoft.Cpp{,.Default}.props "$integration/CUDA 10.0."{props,targets} >/dev/null
cp "$fixtures/new/Microsoft.Cpp.targets" targets

msbuild() {
  "$DOTNET_ROOT/dotnet" msbuild "$@" -v:m -p:VCTargetsPath="$scratch/targets" \
    -p:Configuration=Release -p:Platform=x64
}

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
