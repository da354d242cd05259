# The image of ../Dockerfile, from the binary that `make image` builds.
# It is a file of its own because not every builder can skip a stage, and the first one there pulls an image.
FROM scratch
COPY image/passwd /etc/passwd
COPY bin/linux/strata /strata
# A kustomization that lists Strata needs a /tmp that any user may write to.
COPY --chmod=777 image/writable/ /
ARG VERSION=""
LABEL org.opencontainers.image.title="Strata" \
      org.opencontainers.image.description="Render one set of Kubernetes manifests for many clusters, nodes and namespaces." \
      org.opencontainers.image.source="https://github.com/strata-krm/strata" \
      org.opencontainers.image.documentation="https://github.com/strata-krm/strata/blob/main/docs/guides/hosts.md" \
      org.opencontainers.image.licenses="Apache-2.0" \
      org.opencontainers.image.version="${VERSION}"
USER 65534:65534
ENTRYPOINT ["/strata"]
