# The entry for a catalog of kpt functions. Put the name that you publish the image under in place of localhost.
image: localhost/strata
description: Render one set of Kubernetes manifests for many clusters, nodes and namespaces.
tags:
- mutator
- generator
- validator
sourceURL: https://github.com/strata-krm/strata
examplePackageURLs:
- https://github.com/strata-krm/strata/tree/main/examples/kpt/package
license: Apache-2.0
