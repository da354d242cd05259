#!/bin/sh
# Strata as a Helm 4 post-renderer. `helm plugin install plugins/strata` installs the plugin for good.
# needs: helm
HELM_PLUGINS="$PWD/plugins" helm template agent chart --post-renderer strata --post-renderer-args --config=strata.yaml
