#!/usr/bin/env bash
# scripts/amalgamate keeps apart all that two sources define under one name, and refuses what it
# cannot join. Usage: amalgamate.sh SOURCE_DIR
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/a tree"
cp -r "$1"/{LICENSE,include,lib,scripts} "$work/a tree"
cd "$work/a tree"

cat >lib/util/twin.h <<'END'
struct twin { int (*get)(void); int total; };
int twin_1(void), twin_2(void);
END
for n in 1 2; do
	sed "s/@/$n/g" >"lib/util/twin_$n.c" <<'END'
#include "util/twin.h"
#include <stddef.h>
#define SCALE(x) \
	((x) * @)
enum size { FIRST = @, SECOND };
typedef int number, (*getter)(void);
struct box { number total[FIRST]; getter get; };
static int calls, total = @;
static int (*const hook)(void) = twin_@;
static __attribute__((noinline)) int get(void);
static int get(void) { return ++calls + total; /* static int in_a_comment; */ }
int twin_@(void)
{
	struct twin twin = {.get = get, .total = sizeof "get"};
	struct box box = {.total = {SECOND}, .get = twin.get};
	return (hook == twin_@) + SCALE(box.get()) + box.total[0] + twin.total +
	       (int)offsetof(struct box, total) + (int)(sizeof box.total / sizeof(number));
}
END
done
cat >main.c <<'END'
int twin_1(void), twin_2(void);
int main(void) { return twin_1() != 10 || twin_2() != 16; }
END
scripts/amalgamate 'two files'
cc -std=c11 -Wall -Wextra -Werror main.c 'two files/workpool.c' -pthread -lm
./a.out
if grep '#include <urcu' 'two files'/*; then exit 1; fi

# refuses MESSAGE
refuses() {
	if scripts/amalgamate refused 2>log; then return 1; fi
	grep "^amalgamate: $1" log
	[ ! -e refused ]
}
echo 'int twin_1(void) { return 0; }' >lib/util/clash.c
refuses 'the sources do not compile as one file'
echo '#include "util/gone.h"' >lib/util/clash.c
refuses 'lib/util/clash.c needs lib/util/gone.h'
