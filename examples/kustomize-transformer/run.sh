#!/bin/sh
# Strata as a transformer in a base that has a generator, a prefix and a namespace, under an outer layer that has them too.
# needs: kustomize
kustomize build --enable-alpha-plugins --enable-exec outer
