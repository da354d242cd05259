#!/bin/sh
# Overrides in OpenStack-Helm's format, applied to a rendered chart.
# needs: helm
helm template nova ./nova | strata explain - --config strata.yaml --node host1.fqdn --show-secrets
