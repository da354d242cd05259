# Compiles Strata. image/Dockerfile makes the same image from a binary, and pulls nothing.
ARG GO_IMAGE=golang:1.26

FROM ${GO_IMAGE} AS compiled
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=""
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X github.com/strata-krm/strata/internal/cli.version=${VERSION}" -o /strata ./cmd/strata

FROM scratch
# kustomize and kpt run functions with `--user nobody`, which must be a known name.
COPY image/passwd /etc/passwd
COPY --from=compiled /strata /strata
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
