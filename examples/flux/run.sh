#!/bin/sh
# A Flux repository with two clusters. A variable of each cluster's Kustomization reaches a chart through a HelmRelease.
set -e
strata check repo --flux 'clusters/*' --strict >&2
strata explain repo --flux 'clusters/*' --cluster prod --values
