#!/usr/bin/env bash
# Runs what one page of the manual shows, in an empty folder. Usage: page.sh PAGE SOURCE BUILD
#   - Each `$ ` line of a console block must succeed. If the block shows any output, it must show
#     all, standard error included. Only the figures that varies.sed lists may differ.
#   - A C block with a main() is built and run, and must print the text block after it, if any.
#   - Any other C block must stand, word for word, in a source under demos/, which the build compiles.
set -euo pipefail
page=$(realpath "$1") source=$(realpath "$2") build=$(realpath "$3")
varies=$(dirname "$(realpath "$0")")/varies.sed
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/blocks" "$work/folder"
cd "$work/folder"
for name in moore elect flow broadcast; do PATH=$build/demos/$name:$PATH; done

fail() {
	echo "$page: $*" >&2
	exit 1
}

# Each block becomes a file, named by its place and its language: 003.c, 004.text.
awk -v folder="$work/blocks" '
	/^```/ { file = file ? "" : sprintf("%s/%03d.%s", folder, ++count, substr($0, 4)); next }
	file { print >file }' "$page"

run_program() {
	local expected
	expected=$(printf '%s/%03d.text' "$work/blocks" $((10#$(basename "$1" .c) + 1)))
	cc -std=c11 -O2 -Wall -Wextra -Werror -I"$source/include" "$1" -o "$work/program" \
		-L"$build/lib" -Wl,-rpath,"$build/lib" -lworkpool
	"$work/program" >"$work/printed" || fail "a program failed: $(cat "$1")"
	[ ! -f "$expected" ] || diff "$expected" "$work/printed" || fail "a program printed otherwise"
}

without_layout() {
	tr -s ' \t\n' ' ' | sed 's/^ //; s/ $//'
}

find_excerpt() {
	find "$source/demos" -name '*.[ch]' -exec cat {} + | without_layout >"$work/sources"
	without_layout <"$1" >"$work/excerpt"
	grep -qFf "$work/excerpt" "$work/sources" || fail "no source has: $(cat "$1")"
}

# Makes a script that shows each command as the block does, and then runs it. A command goes on
# after a backslash or a pipe, and through a here-document that ends in EOF. The block's other lines
# go to the file "output".
commands() {
	awk -v output="$work/output" '
		BEGIN { printf "" >output }
		!here && !more && !/^\$ / { print >output; next }
		{ shown = shown $0 "\n" }
		here { here = $0 != "EOF" }
		!here && $0 != "EOF" { more = /[\\|]$/; here = /<< *.?EOF/ }
		!here && !more { printf "cat <<\\SHOWN\n%sSHOWN\n%s", shown, substr(shown, 3); shown = "" }
	' "$1"
}

run_commands() {
	commands "$1" >"$work/commands"
	bash -e "$work/commands" </dev/null >"$work/printed" 2>&1 ||
		fail "a command failed:"$'\n'"$(cat "$work/printed")"
	[ -s "$work/output" ] || return 0
	diff -u --label shown --label printed <(sed -Ef "$varies" "$1") \
		<(sed -Ef "$varies" "$work/printed") >&2 ||
		fail "a command printed otherwise: correct the page, or list the figure in $varies"
}

check_links() {
	local target
	{ grep -oE '\]\([^)#:]+[)#]' "$page" || true; } | while read -r target; do
		[ -e "$(dirname "$page")/${target:2:-1}" ] || fail "a link leads nowhere: $target"
	done
}

check_links
shopt -s nullglob
for block in "$work"/blocks/*; do
	case $block in
	*.console) run_commands "$block" ;;
	*.c) if grep -q '^int main(void)' "$block"; then run_program "$block"; else find_excerpt "$block"; fi ;;
	esac
done
