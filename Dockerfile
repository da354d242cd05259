# `docker build .` compiles Strata. `make image` sets BINARY=prebuilt, and so pulls nothing.
ARG BINARY=compiled
ARG GO_IMAGE=golang:1.26

FROM ${GO_IMAGE} AS compiled
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=""
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X github.com/strata-krm/strata/internal/cli.version=${VERSION}" -o /strata ./cmd/strata

FROM scratch AS prebuilt
COPY bin/linux/strata /strata

FROM ${BINARY} AS binary

FROM scratch
# kustomize and kpt run functions with `--user nobody`, which must be a known name.
COPY image/passwd /etc/passwd
COPY --from=binary /strata /strata
USER 65534:65534
ENTRYPOINT ["/strata"]
