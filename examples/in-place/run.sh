#!/bin/sh
# A run in place changes cfg.yaml, and records the old value in it.
# needs: kustomize
set -e
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -R package/. "$copy"
cd "$copy"
kustomize fn run . --enable-exec >&2
cat cfg.yaml
