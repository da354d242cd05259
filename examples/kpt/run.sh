#!/bin/sh
# A kpt package, rendered to a new directory. Without -o, kpt renders it in place.
# needs: kpt
set -e
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
kpt fn render package --allow-exec -o "$out/rendered" >&2
cat "$out/rendered/agent.yaml"
for file in "$out/rendered"/strata/*.yaml; do
	echo ---
	cat "$file"
done
