#!/bin/sh
# The chart writes a Secret's password into a ConfigMap, and the diff hides it there.
strata diff old new --clusters clusters.yaml
