# shellcheck shell=sh
# The far end of src/host/remote/link.cpp, which sends this file and requests.sh to a plain `sh`
# after setting cr_token and cr_silence. Names start with cr_ so that none is a user's variable.
#
# A listener reads the link and never waits for anything else, so it always notices the link's end.
# It takes these lines, and passes the first three on to a worker:
#   request SIZE   followed by a script that defines cr_request
#   input SIZE     followed by the next piece of that request's standard input
#   end            of that input
#   signal NAME    for the program that is running
#   ping
# Both output streams carry plain bytes, divided by marks.
# shellcheck disable=SC2034,SC2154

cr_mark() {
  printf '\036%s %s\n' "$cr_token" "$*"
}

cr_mark_both() {
  cr_mark "$1"
  cr_mark "$1" >&2
}

# In a subshell, $$ is the parent's.
cr_find_self() {
  read -r cr_self cr_rest </proc/self/stat
}

# cr_signal NAME FILE...: signals each process group that a file names. False if none is left.
cr_signal() {
  cr_name=$1 cr_any=false
  shift
  for cr_file; do
    read -r cr_group <"$cr_file" || continue
    if kill -s "$cr_name" -- "-$cr_group" || kill -s "$cr_name" "$cr_group"; then
      cr_any=true
    fi
  done
  $cr_any
} 2>/dev/null

# cr_finish FILE...: asks those groups to end, and after a second makes them.
cr_finish() {
  cr_signal TERM "$@" || return 0
  for cr_rest in 1 2 3 4 5 6 7 8 9 10; do
    sleep 0.1
    cr_signal 0 "$@" || return 0
  done
  cr_signal KILL "$@"
}

# A program is started only after it has written its group's file, so none starts after the move.
cr_stop() {
  trap '' HUP PIPE TERM
  # shellcheck disable=SC2086
  kill $cr_watchdog $cr_receiver
  mv "$cr_dir" "$cr_dir.old" && cr_dir=$cr_dir.old
  read -r cr_session <"$cr_dir/group.run"
  cr_finish "$cr_dir"/group.*
  # A build tool may have given its jobs groups of their own.
  [ -z "$cr_session" ] || pkill -KILL -s "$cr_session"
  rm -rf "$cr_dir"
  exit 0
} >/dev/null 2>&1

# sshd can take hours to notice a link that went silent. The worker may be stuck writing to it.
cr_watch() {
  trap 'kill $!; exit' TERM
  while true >"$cr_dir/looked"; do
    sleep "$cr_silence" &
    wait $!
    # On a slow link, pings queue behind a piece of input.
    # shellcheck disable=SC3013
    rm "$cr_dir/heard" || [ "$cr_dir/input" -nt "$cr_dir/looked" ] || break
  done
  trap '' TERM
  cr_signal KILL "$cr_dir/worker"
  kill "$cr_self"
} </dev/null >/dev/null 2>&1

# In the background, so that a trap need not wait for it. dd reads no byte too many.
cr_receive() {
  dd of="$cr_dir/$1" count="$2" bs=65536 iflag=count_bytes,fullblock <&3 2>/dev/null &
  cr_receiver=$!
  wait $! && cr_receiver=
}

cr_listen() {
  cr_find_self
  cr_watch &
  cr_watchdog=$! cr_receiver=
  trap cr_stop HUP PIPE TERM
  exec 3<&0
  while read -r cr_verb cr_value; do
    case $cr_verb in
      request | input) cr_receive "$cr_verb" "$cr_value" && echo "$cr_verb" ;;
      end) echo end ;;
      signal) cr_signal "$cr_value" "$cr_dir/group.run" || true ;;
      ping) true 2>/dev/null >"$cr_dir/heard" || true ;;
    esac || {
      cr_mark full >&2
      break
    }
  done
  cr_stop
}

# Writes the request's input. cuready sends a piece only when the one before has been taken.
cr_feed() {
  while read -r cr_verb <&4 && [ "$cr_verb" = input ]; do
    cat "$cr_dir/input" 2>/dev/null && cr_mark taken >&2
  done
}

cr_greet() {
  cr_mark_both begin
  uname -nrm
  nproc
  id -un 2>/dev/null || true
  cr_mark part
  pwd -P
  cr_mark part
  printf %s "$cr_dir"
  cr_mark part
  env -0
  cr_mark part
  cr_mark_both end
}

cr_work() {
  cr_find_self
  echo "$cr_self" >"$cr_dir/worker"
  exec 4<&0 </dev/null
  cr_greet
  while read -r cr_verb <&4; do
    [ "$cr_verb" = request ] || continue
    # shellcheck disable=SC1091
    . "$cr_dir/request"
    cr_mark_both begin
    cr_request
    cr_mark_both end
  done
}

cr_check_tools() {
  for cr_tool in cat dd env find head mktemp readlink setsid sleep stat timeout xargs; do
    command -v "$cr_tool" >/dev/null || return
  done
  # A program's own PATH may not have these two.
  cr_setsid=$(command -v setsid) cr_timeout=$(command -v timeout)
  cr_tool="GNU find"
  find / -maxdepth 0 -printf '' 2>/dev/null
}

cr_make_directory() {
  for cr_dir in "${TMPDIR:-/tmp}" /tmp /dev/shm "$HOME"; do
    [ "${cr_dir#/}" != "$cr_dir" ] || continue
    cr_dir=$(mktemp -d "$cr_dir/cuready-link.XXXXXXXX") || continue
    printf '%65536s' '' >"$cr_dir/request" && return
    rm -rf "$cr_dir"
  done
  false
} 2>/dev/null

cr_main() {
  if ! cr_check_tools; then
    cr_mark lacks "$cr_tool" >&2
  elif ! cr_make_directory; then
    cr_mark full >&2
  else
    cr_listen | {
      (cr_work)
      cr_mark gone >&2
    }
  fi
  exit 0
}
