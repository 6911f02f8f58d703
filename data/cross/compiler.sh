#!/bin/sh
# Written by cuready. Runs the cross compiler against the board's own C and C++ libraries.
# --sysroot alone is not enough: a distribution's cross compiler looks in its own, newer ones first.
# shellcheck disable=SC2154
# settings

# With options for the linker it would take this for a request to link.
case $* in '' | -v) exec "$cuready_program" "$@" ;; esac

links=1
for word in "$@"; do
  case $word in
    -c | -S | -E | -M | -MM | -fsyntax-only) links='' ;;
    c++ | -xc++ | *.cc | *.cpp | *.cxx | *.C) cuready_is_cxx=1 ;;
  esac
done

root=$cuready_sysroot
triple=aarch64-linux-gnu
set -- "$@" --sysroot="$root" -nostdinc
if [ -n "$cuready_is_cxx" ]; then
  for directory in "c++/$cuready_gcc" "$triple/c++/$cuready_gcc" "c++/$cuready_gcc/backward"; do
    set -- "$@" -idirafter "$root/usr/include/$directory"
  done
fi
for directory in "$cuready_headers" "$root/usr/local/include" "$root/usr/include/$triple" \
  "$root/usr/include" "$cuready_headers-fixed"; do
  set -- "$@" -idirafter "$directory"
done

if [ -n "$links" ]; then
  set -- "$@" -B"$root/usr/lib/$triple/"
  for directory in "/usr/lib/gcc/$triple/$cuready_gcc" /usr/local/lib "/usr/lib/$triple" \
    "/lib/$triple" "/usr/lib/$triple/tegra" "/usr/lib/$triple/nvidia" "$cuready_libraries"; do
    set -- "$@" -L"$root$directory" -Xlinker -rpath-link -Xlinker "$root$directory"
  done
fi
exec "$cuready_program" "$@"
