#!/usr/bin/env bash
# perf/publish takes a run whose serial twins agree, and no other. Usage: publish.sh SCRIPT
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{perf/model,docs/pictures,run}
cp "$1" "$work/perf/publish"
cd "$work"
touch run/{headline,sweep-2,many-cores}.svg
page() {
	printf '%s\n' "<!-- results: $1 -->" '| old |' 'Text.' >"$2"
}
page Libraries docs/performance.md
page Libraries perf/results.md
page Modelled README.md
page Check perf/model/README.md
printf '%s\n' '## Modelled' '| Row |' '|---|' '| modelled |' >run/model.md
printf '%s\n' '## Check' '| Row |' '|---|' '| checked |' >run/check.md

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
grep -q modelled README.md
grep -q checked perf/model/README.md
