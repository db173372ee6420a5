#!/usr/bin/env bash
# Shows that page.sh accepts a true console example, and refuses it after each of several edits.
set -euo pipefail
checker=$(dirname "$0")/page.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cat >"$work/true.md" <<'PAGE'
```console
$ cat > numbers << 'EOF'
$ 1
2
EOF
$ tail -n 1 numbers |
    tr 2 3
3
$ echo warning >&2
warning
$ printf '%s vertices, loaded in %s ms\n' 5 0.7
5 vertices, loaded in 12.3 ms
$ echo "makespan $((6 * 7)) ms"
makespan 42 ms
```
PAGE
"$checker" "$work/true.md" "$work" "$work"

# Usage: refuses EDIT MESSAGE
refuses() {
	sed "$1" "$work/true.md" >"$work/wrong.md"
	if "$checker" "$work/wrong.md" "$work" "$work" 2>"$work/log" || ! grep -q "$2" "$work/log"; then
		echo "after the edit $1, expected: $2" >&2
		exit 1
	fi
}

refuses 's/^3$/4/' 'printed otherwise'
refuses '/^3$/p' 'printed otherwise'
refuses '/^warning$/d' 'printed otherwise'
refuses '/^3$/{h;d}; /^warning$/G' 'printed otherwise'
refuses 's/^5 vertices/6 vertices/' 'printed otherwise'
refuses 's/^makespan 42/makespan 43/' 'printed otherwise'
refuses 's/>&2$/&; false/' 'a command failed'
