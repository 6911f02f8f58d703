#!/usr/bin/env bash
# Installs CUDA 11.8 and a GCC that fits from Debian 12's packages, as an ordinary user, and builds a
# program with texture references unchanged. It downloads 900 MB and unpacks 2.5 GB, so it runs only
# if CUREADY_TEST_LARGE_DOWNLOADS is set.
set -euo pipefail

[[ -n ${CUREADY_TEST_LARGE_DOWNLOADS-} ]] && grep -q '^VERSION_CODENAME=bookworm' /etc/os-release || exit 77
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$CUREADY" cuready
cat >old.cu <<'END'
texture<float, 1> values;
__global__ void fetch(float* out) { *out = __shfl(tex1Dfetch(values, threadIdx.x), 0); }
int main() {}
END
printf 'app: old.cu\n\tnvcc -ccbin g++-4.8 -arch=sm_20 old.cu -o app\n' >Makefile
as_user=(env "HOME=$work" "CUREADY_HOME=$work/home" CUREADY_NVIDIA_MIRROR=file:///nonexistent)
if ((EUID == 0)); then
  chown -R nobody "$work"
  as_user=(setpriv --reuid nobody --regid nogroup --clear-groups "${as_user[@]}" PATH=/usr/bin:/bin)
fi

"${as_user[@]}" ./cuready toolchain install --cuda 11.8 --arch sm_90 --with curand,sanitizer
"${as_user[@]}" ./cuready build --cuda 11.8 --arch sm_90 --retarget
"${as_user[@]}" ./cuready inspect app --gpu sm_90 | grep 'PTX  *compute_35'
