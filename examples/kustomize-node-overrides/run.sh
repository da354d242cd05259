#!/bin/sh
# The README's example: Strata as a transformer gives one pool of nodes its own setting.
# needs: kustomize
kustomize build --enable-alpha-plugins --enable-exec .
