#!/bin/sh
# Strata as a generator that renders an unchanged Fleet bundle, which then gets the kustomization's prefix.
# needs: kustomize
kustomize build --enable-alpha-plugins --enable-exec .
