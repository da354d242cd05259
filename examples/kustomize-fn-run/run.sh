#!/bin/sh
# `kustomize fn run` hands the config in app/ the files of apps/ too. Strata renames only what is in app/.
# needs: kustomize
set -e
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -R package/. "$copy"
cd "$copy"
kustomize fn run . --enable-exec >&2
cat app/account.yaml
echo ---
cat apps/account.yaml
