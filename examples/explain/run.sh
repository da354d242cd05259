#!/bin/sh
# What one node runs, and then which nodes run each variant.
set -e
here=$PWD
cd ../node-overrides
strata explain manifests --node node-7 --label pool=big
echo
strata explain manifests --nodes "$here/nodes.yaml"
