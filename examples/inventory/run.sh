#!/bin/sh
# Each node of hosts.csv gets its own router id. The first three share one DaemonSet; edge-1 has another flag, and so its own.
strata render manifests
