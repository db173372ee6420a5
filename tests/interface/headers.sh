#!/bin/sh
# Each public header compiles alone, as C11 and as C++17. Usage: headers.sh INCLUDE_DIR
set -eu
strict="-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wcast-qual -Wundef -Werror -fsyntax-only"
for header in "$1"/workpool/*.h; do
	name=workpool/${header##*/}
	system=
	if [ "$name" = workpool/mpi.h ]; then
		system=$(pkg-config --cflags-only-I mpi-c | sed 's/-I/-isystem /g')
		[ -n "$system" ] || continue
	fi
	# Each of the header's initialisers is used too.
	program="#include <$name>
$(sed -n 's/^#define \(WPOOL_[A-Z_]*\)_INIT .*/\1/p' "$header" |
		awk '{ print "const " tolower($0) " a_" tolower($0) " = " $0 "_INIT;" }')
int main(void) { return 0; }"
	for compiler in "gcc -xc -std=c11" "g++ -xc++ -std=c++17" "clang -xc -std=c11" \
		"clang++ -xc++ -std=c++17"; do
		command -v "${compiler%% *}" >/dev/null || continue
		echo "$name: $compiler"
		# shellcheck disable=SC2086 # lists of flags
		echo "$program" | $compiler $strict -Wno-unused-const-variable $system -I"$1" -
	done
done
