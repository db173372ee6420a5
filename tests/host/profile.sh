#!/usr/bin/env bash
# scripts/profile works for an ordinary user, who may lock little memory. Usage: profile.sh SCRIPT
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$1" "$work/profile"
chmod a+rwx "$work"
cd "$work"
ulimit -l 64
user=(env HOME="$work")
[ "$(id -u)" != 0 ] || user+=(setpriv --reuid=65534 --regid=65534 --clear-groups)

if ! "${user[@]}" perf record --event cpu-clock --output - -- true >/dev/null; then
	echo "skipped: this system lets no ordinary user record"
	exit 77
fi
"${user[@]}" ./profile awk 'BEGIN { for (i = 0; i < 5e6; i++) sum += i }' | tee report
grep -qE '^ *[0-9.]+%  awk$' report
