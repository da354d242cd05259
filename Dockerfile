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
USER 65534:65534
ENTRYPOINT ["/strata"]
