#!/bin/sh
# One DaemonSet, with more workers and memory on big nodes, and debug logs on one host.
strata render manifests
