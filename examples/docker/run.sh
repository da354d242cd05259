#!/bin/sh
# The image of `make image`, run on a ResourceList as kustomize and kpt run it.
# needs: docker
docker run --pull=never --rm -i --network none --user nobody "${STRATA_IMAGE:-localhost/strata:dev}" < list.yaml
