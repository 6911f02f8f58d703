#!/bin/sh
# Usage: unpack_debs.sh cuda|gcc PREFIX [LIBRARY...]
#
# Unpacks the Debian packages in the current folder into PREFIX, where they need no root and can be
# moved. A toolkit gets the layout of NVIDIA's installer, and keeps the static libraries of the
# runtime and of each LIBRARY: the others take 2 GB.
set -eu
kind=$1 prefix=$2
shift 2

mkdir root
for package in ./*.deb; do
  echo "Installing ${package#./}"
  dpkg-deb --extract "$package" root
  rm "$package"
done
mv root/usr "$prefix"
cd "$prefix"
rm -rf share/doc share/man share/lintian
libraries=$(echo lib/*-linux-gnu*)

if [ "$kind" = gcc ]; then
  for name in gcc g++; do
    ln -s "$(basename bin/"$name"-[0-9]*)" "bin/$name"
  done
  # Programs use the system's libstdc++, libgomp and the like, which are as new or newer.
  for link in lib/gcc/*/*/*.so; do
    if [ -L "$link" ] && [ ! -e "$link" ]; then
      ln -sf "/usr/$(echo "$link" | sed 's|/gcc/\([^/]*\)/.*|/\1|')/$(basename "$(readlink "$link")")" "$link"
    fi
  done
  exit
fi

own=lib/nvidia-cuda-toolkit
mkdir -p nvvm/bin
# bin/nvcc is a script that names /usr.
mv "$own/bin/nvcc" "$own/bin/crt" bin/
mv "$own/bin/cicc" nvvm/bin/
mv "$own/libdevice" nvvm/
# compute-sanitizer looks for its libraries and helpers beside itself.
if [ -d "$own/compute-sanitizer" ]; then
  mv "$own/compute-sanitizer" .
  for program in bin/compute-sanitizer bin/TreeLauncher*; do
    [ ! -e "$program" ] || mv "$program" compute-sanitizer/
  done
  ln -s ../compute-sanitizer/compute-sanitizer bin/
fi
mv "$libraries" lib64
rm -rf lib
ln -s lib64 lib

for archive in lib64/*_static*.a; do
  is_wanted=''
  for name in cudart "$@"; do
    case $archive in lib64/lib"$name"*) is_wanted=1 ;; esac
  done
  [ -n "$is_wanted" ] || rm -f "$archive"
done
# A stub would let a program link against a library that is not here.
for link in lib64/*.so; do
  [ -e "$link" ] || rm -f "$link" "lib64/stubs/${link#lib64/}"
done

cat >bin/nvcc.profile <<'END'
TOP = $(_HERE_)/..

NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice
PATH += $(TOP)/nvvm/bin:$(_HERE_):

INCLUDES += "-I$(TOP)/include" $(_SPACE_)
LIBRARIES =+ $(_SPACE_) "-L$(TOP)/lib64/stubs" "-L$(TOP)/lib64"
END
