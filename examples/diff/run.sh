#!/bin/sh
# What an edit to an override does to the nodes. In a git checkout, use `strata diff DIR --base main`.
set -e
edited=$(mktemp -d)
trap 'rm -r "$edited"' EXIT
cp ../node-overrides/manifests/agent.yaml "$edited"
sed 's/workers: 16/workers: 32/' ../node-overrides/manifests/strata.yaml > "$edited/strata.yaml"
strata diff ../node-overrides/manifests "$edited" --nodes ../explain/nodes.yaml
