#!/bin/sh
# Written by cuready. Runs the chosen host compiler. A program that it links with a CUDA library
# remembers where the chosen toolkit keeps it, so that it never loads another toolkit's.
# shellcheck disable=SC2154
# settings

links_cuda=''
for word in "$@"; do
  case $word in
    -c | -S | -E | -M | -MM | -fsyntax-only) exec "$cuready_program" "$@" ;;
    -lcurl* | -lcurses* | -lcups* | */libcurl* | */libcurses* | */libcups*) ;;
    -lcu* | -lnv* | -lnpp* | -lnccl* | */libcu*.so* | */libnv*.so* | */libnpp*.so*) links_cuda=1 ;;
  esac
done
if [ -n "$links_cuda" ] && [ -n "$cuready_libraries" ]; then
  set -- "$@" -L"$cuready_libraries" -Xlinker -rpath -Xlinker "$cuready_libraries"
fi
exec "$cuready_program" "$@"
