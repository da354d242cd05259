#!/bin/sh
# A Fleet bundle whose production clusters get an overlay that patches one file, replaces one and adds one.
strata render bundle --clusters cluster.yaml
