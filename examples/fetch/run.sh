#!/bin/sh
# Fetches a remote chart, and renders it from the cache. A directory mirrors the chart repository, so no network is needed.
set -e
cache=$(mktemp -d)
trap 'rm -r "$cache"' EXIT
strata fetch repo --charts "$cache" --chart-mirror https://charts.example.com=./mirror >&2
strata render repo --charts "$cache"
