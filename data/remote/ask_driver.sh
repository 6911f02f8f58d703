# shellcheck shell=sh
# ask_driver.sh KEPT SCRATCH C PYTHON: prints what payload/driver_query.c prints, by the best means
# that this machine has. C and PYTHON are source texts. The compiled query is kept as the file KEPT
# if that can be done, and is otherwise made in the directory SCRATCH.
kept=$1 scratch=$2 c_source=$3 python_source=$4

# compile FILE: it fails too where programs may not run.
compile() {
  mkdir -p "${1%/*}" || return
  for compiler in cc gcc clang g++ clang++; do
    printf %s "$c_source" | "$compiler" -x c -std=gnu99 - -o "$1.$$" -ldl &&
      [ -x "$1.$$" ] && mv -f "$1.$$" "$1" && return
  done
  rm -f "$1.$$"
  false
} >/dev/null 2>&1

ask_nvidia_smi() {
  gpus=$(nvidia-smi --query-gpu=memory.total,compute_cap,name --format=csv,noheader,nounits) ||
    return
  nvidia-smi | sed -n 's/.*CUDA \(UMD \)\{0,1\}Version: \([0-9.]*\).*/cuda \2/p'
  echo "$gpus" | while IFS=', ' read -r mebibytes capability name; do
    echo "device $name"
    case $mebibytes in
      *[!0-9]*) ;;
      *) echo "memory $((mebibytes * 1048576))" ;;
    esac
    echo "attribute capability_major ${capability%.*}"
    echo "attribute capability_minor ${capability#*.}"
  done
  echo "done"
} 2>/dev/null

for query in "$kept" "$scratch/driver-query"; do
  if [ -x "$query" ] || compile "$query"; then
    exec "$query"
  fi
done
if python3 -c 'import ctypes' 2>/dev/null; then
  exec python3 -I -u -c "$python_source" "$c_source"
fi
ask_nvidia_smi || echo "absent there is no C compiler, python3 or working nvidia-smi to ask it with"
