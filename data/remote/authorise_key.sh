# shellcheck shell=sh
# authorise_key.sh KEY: adds that line to this user's authorised keys, unless it is there.
set -e
umask 077
keys=$HOME/.ssh/authorized_keys
mkdir -p "$HOME/.ssh"
grep -qsxF -- "$1" "$keys" && exit
# Its last line may lack a line end.
[ -z "$(tail -c 1 "$keys" 2>/dev/null)" ] || echo >>"$keys"
printf '%s\n' "$1" >>"$keys"
# Under SELinux, sshd reads the file only with its proper label.
restorecon -F "$HOME/.ssh" "$keys" 2>/dev/null || true
