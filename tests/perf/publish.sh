#!/usr/bin/env bash
# perf/publish takes a run whose serial twins agree, and no other. Usage: publish.sh SCRIPT
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{perf,docs/pictures,run}
cp "$1" "$work/perf/publish"
cd "$work"
touch run/{headline,sweep-2}.svg
printf '%s\n' '<!-- results: Libraries -->' '| old |' 'Text.' | tee docs/performance.md >perf/results.md

# publish TWINS_ROW
publish() {
	printf '%s\n' '## Libraries' '| Row |' '|---|' '| new |' '## Twins' '| Row | Row | Ratio |' \
		'|---|---|--:|' "$1" >run/results.md
	perf/publish run 2>said
}

for twins in '| fib/1 | fib/2 | 2.300 |' ''; do
	if publish "$twins"; then exit 1; fi
	grep 'serial twins' said
	grep -q old docs/performance.md
done
publish '| fib/1 | fib/2 | 1.040 |'
diff docs/performance.md perf/results.md
[ "$(grep -v '^$' perf/results.md | tail -n +4)" = $'| new |\nText.' ]
