#!/bin/sh
# A Fleet repository with plain, Helm and kustomize bundles, as one of its two clusters gets it.
# With --out DIR in place of --cluster, it writes both.
strata render repo --clusters clusters.yaml --cluster eu-1
