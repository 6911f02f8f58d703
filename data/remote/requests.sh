# shellcheck shell=sh
# What the requests of src/host/remote/ call; link.sh runs them. Each result is a part: some bytes,
# then a mark with a label. Paths are absolute, so none can be taken for an option.
# shellcheck disable=SC2154

# The worker holds locks on these descriptors.
cr_drop_locks() {
  exec 5>&- 6>&- 7>&- 8>&- 9>&-
}

# Files

cr_missing() {
  cr_above=$1
  while [ -n "$cr_above" ] && [ ! -e "$cr_above" ]; do
    cr_above=${cr_above%/*}
  done
  if [ -d "$cr_above" ] && [ ! -x "$cr_above" ]; then
    cr_mark part denied
  else
    cr_mark part absent
  fi
}

# cr_read PATH OFFSET COUNT
cr_read() {
  if [ ! -e "$1" ]; then
    cr_missing "$1"
  elif [ -d "$1" ]; then
    cr_mark part directory
  elif [ ! -f "$1" ]; then
    cr_mark part special
  elif [ ! -r "$1" ]; then
    cr_mark part denied
  elif dd if="$1" skip="$2" count="$3" bs=65536 iflag=skip_bytes,count_bytes,fullblock; then
    cr_mark part ok
  else
    cr_mark part failed
  fi
} 2>/dev/null

# For find: prints "RIGHTS,KIND,SIZE,TIME".
cr_facts='( -readable -printf r -o -true ) ( -writable -printf w -o -true )
  ( -executable -printf x -o -true ) -printf ,%y,%s,%T@\0'

# Three lists about the paths in "$@", each ended by an empty field: the paths, their real paths, and
# their facts. It is text so that xargs can run it too.
# shellcheck disable=SC2016
cr_details='printf "%s\0" "$@" ""; readlink -mz "$@"; printf "\0"
  find -H "$@" -maxdepth 0 $cr_facts -printf "%p\0"; printf "\0"'

# The files that a batch names are described together, since that takes two processes.
cr_noted='' cr_count=0

cr_note() {
  cr_count=$((cr_count + 1))
  eval "cr_noted$cr_count=\$1"
  cr_noted="$cr_noted \"\$cr_noted$cr_count\""
  [ $cr_count -lt 250 ] || cr_detail_noted >>"$cr_dir/batch.details" || cr_mark full >&2
}

cr_detail_noted() {
  [ $cr_count = 0 ] || eval "set -- $cr_noted; $cr_details"
  cr_result=$? cr_noted='' cr_count=0
  return $cr_result
} 2>/dev/null

# The last part of a batch.
cr_describe() {
  [ ! -s "$cr_dir/batch.details" ] || cat "$cr_dir/batch.details"
  cr_detail_noted
  cr_mark part ok
  set -- "$cr_dir"/batch.*
  [ ! -e "$1" ] || rm -f "$@"
}

# cr_name PATH...: lists those that exist, each after an l if it is a link and else a dash.
cr_name() {
  for cr_path; do
    [ -e "$cr_path" ] || continue
    if [ -L "$cr_path" ]; then printf 'l%s\0' "$cr_path"; else printf '%s\0' "-$cr_path"; fi
    cr_note "$cr_path"
  done
  cr_mark part ok
}

cr_stat() {
  if [ -e "$1" ]; then cr_name "$1"; else cr_missing "$1"; fi
}

# cr_list ROOT MOST_BYTES TESTS...: the tests, for find, pick the directories to leave out.
cr_list() {
  cr_root=$1 cr_most=$2
  shift 2
  cr_stat "$cr_root"
  # shellcheck disable=SC2086
  find -H "$cr_root" -mindepth 1 -type d \( -false "$@" \) -prune \
    -o -type l -printf 'l\0%P\0' -fprint0 "$cr_dir/batch.links" \
    -o ! -type d $cr_facts -printf '%P\0' | head -c "$cr_most"
  [ ! -s "$cr_dir/batch.links" ] || cr_facts=$cr_facts \
    xargs -0 sh -c "$cr_details" sh <"$cr_dir/batch.links" >>"$cr_dir/batch.details"
  cr_mark part ok
} 2>/dev/null

# Programs. A request defines cr_enter, which sets a program's directory and variables.

# Exits as a shell does for a program that it cannot start.
cr_check_program() {
  case $1 in
    */*) cr_rest=: ;;
    *) cr_rest=${PATH-/usr/bin:/bin}: ;;
  esac
  cr_status=127
  while [ -n "$cr_rest" ]; do
    cr_path=${cr_rest%%:*} cr_rest=${cr_rest#*:}
    cr_path=${cr_path:+$cr_path/}$1
    [ -f "$cr_path" ] && [ -x "$cr_path" ] && return
    [ -z "$1" ] || [ ! -e "$cr_path" ] || cr_status=126
  done
  exit $cr_status
}

# cr_prepare NAME PROGRAM: in the subshell that will become it, and lead its group.
cr_prepare() {
  cr_enter || exit 127
  cr_check_program "$2"
  cr_find_self
  echo "$cr_self" >"$cr_dir/group.$1" || exit
  exec 3>&- 4<&-
}

# cr_ended NAME STATUS: sets cr_ending to "started STATUS" or "unstarted STATUS", and forgets the group.
cr_ended() {
  if [ -s "$cr_dir/group.$1" ]; then cr_ending="started $2"; else cr_ending="unstarted $2"; fi
  true >"$cr_dir/group.$1"
}

# cr_ask NAME SECONDS WORDS...: starts it in the background. Its output goes to files, which unlike
# pipes cannot be held open by a process that is stuck inside a driver.
cr_ask() {
  (
    cr_label=$1 cr_seconds=$2
    shift 2
    read -r cr_from cr_rest </proc/uptime
    (
      cr_prepare "$cr_label" "$1"
      # shellcheck disable=SC3045
      ulimit -S -f 2097152 2>/dev/null
      exec "$cr_timeout" -s KILL "$cr_seconds" "$@"
    ) >"$cr_dir/batch.out$cr_label" 2>"$cr_dir/batch.err$cr_label"
    cr_ended "$cr_label" $?
    read -r cr_until cr_rest </proc/uptime
    echo "$cr_ending $cr_from $cr_until" >"$cr_dir/batch.end$cr_label"
  ) >/dev/null 2>&1 &
}

# cr_tell NAME MOST_BYTES: two parts, once it has ended.
cr_tell() {
  read -r cr_ending <"$cr_dir/batch.end$1" || cr_ending=
  for cr_path in "$cr_dir/batch.out$1" "$cr_dir/batch.err$1"; do
    [ ! -s "$cr_path" ] || head -c "$2" "$cr_path"
    cr_mark part "$cr_ending"
  done
} 2>/dev/null

# For a program whose output reaches a terminal: behind a pipe, the C library and Python would hold
# it back. AddressSanitizer would refuse to start after the library that stdbuf loads.
cr_stdbuf=
cr_buffer_lines() {
  cr_stdbuf=$(command -v stdbuf)
  export PYTHONUNBUFFERED=1 ASAN_OPTIONS="verify_asan_link_order=0${ASAN_OPTIONS:+:$ASAN_OPTIONS}"
}

# cr_run WORDS...: with the link's own output streams. The status alone does not tell a signal from
# an exit above 128, but the shell remarks on a signal.
cr_run() {
  {
    (
      cr_prepare run "$1"
      cr_mark started
      [ -z "$cr_stdbuf" ] || set -- "$cr_stdbuf" -oL "$@"
      exec "$cr_setsid" "$@"
    ) 2>&3
    cr_result=$?
  } 3>&2 2>"$cr_dir/remark"
  # What it leaves behind would write into later replies.
  cr_finish "$cr_dir/group.run"
  cr_ended run $cr_result
  [ ! -s "$cr_dir/remark" ] || cr_ending="$cr_ending signal"
  cr_mark part "$cr_ending"
  # At once, for cr_feed may still be waiting.
  cr_mark_both end
}

# Changes. cr_change WORDS... gives one part: what they print, and their status.

cr_change() {
  (export LC_ALL=C && "$@") 2>&1
  cr_mark part $?
}

cr_make_parent() {
  [ -d "${1%/*}/" ] || mkdir -p "${1%/*}"
}

# cr_write PATH SIZE MODE: MODE is for a new file. The size shows that the link did not end early.
cr_write() {
  if [ -e "$1" ] && [ ! -f "$1" ]; then
    cat >"$1"
    return
  fi
  cr_path=$1 cr_mode=$3
  [ ! -e "$1" ] || cr_path=$(readlink -f "$1") cr_mode=--reference=$1
  cr_draft=${cr_path%/*}/.cuready-${cr_dir##*.}.tmp
  cr_make_parent "$cr_path" && cat >"$cr_draft" && [ "$(stat -c %s "$cr_draft")" = "$2" ] &&
    chmod "$cr_mode" "$cr_draft" && mv -fT "$cr_draft" "$cr_path" && return
  rm -f "$cr_draft" 2>/dev/null
  false
}

cr_make_unique() {
  cr_make_parent "$1" && mktemp -d "$1XXXXXX"
}

cr_remove() {
  if [ -d "$1" ] && [ ! -L "$1" ]; then rmdir "$1"; else rm -f "$1"; fi
}

cr_touch() {
  cr_make_parent "$1" && true >>"$1"
}

# cr_lock DESCRIPTOR PATH SECONDS: in the worker itself. The second part's status is 1 if it is held.
cr_lock() {
  cr_change cr_touch "$2"
  eval "command exec $1>>\"\$2\"" 2>/dev/null
  cr_change flock -w "$3" "$1"
}
