VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null)
IMAGE     ?= localhost/strata:dev
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

BUILD = CGO_ENABLED=0 go build -ldflags '-s -w -X github.com/strata-krm/strata/internal/cli.version=$(VERSION)'

.PHONY: build test race lint e2e bench image dist clean

build: ## bin/strata
	$(BUILD) -o bin/ ./cmd/strata

test: ## the tests that need only Go
	go test ./...

race: ## the same under the race detector, which needs a C compiler; vet would walk every dependency again
	CGO_ENABLED=1 go test -race -vet=off -timeout 30m ./...

lint: ## needs golangci-lint
	go vet -tags e2e ./...
	golangci-lint run ./...
	cd e2e/fluxvalues && go mod tidy -diff && go vet . && golangci-lint run .

e2e: image ## needs the programs in docs/reference/development.md
	STRATA_IMAGE=$(IMAGE) go test -tags e2e -count 1 -timeout 40m ./e2e

bench: build ## needs kustomize, helm and flux
	CGO_ENABLED=0 go build -ldflags '-s -w' -o bin/ ./bench/...
	bin/bench $(BENCHFLAGS)

image: ## from a binary that is built here; pulls nothing
	GOOS=linux $(BUILD) -o bin/linux/ ./cmd/strata
	docker build --file image/Dockerfile --build-arg VERSION=$(VERSION) --tag $(IMAGE) .

dist: ## archives and their checksums in dist/; needs tar and zip
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=strata_$(VERSION)_$${os}_$$arch; \
		GOOS=$$os GOARCH=$$arch $(BUILD) -trimpath -o dist/$$name/ ./cmd/strata; \
		cp -R LICENSE README.md docs examples dist/$$name; \
		if [ $$os = windows ]; then (cd dist && zip -qr $$name.zip $$name); else tar -C dist -czf dist/$$name.tar.gz $$name; fi; \
		rm -r dist/$$name; \
	done
	cd dist && shasum -a 256 strata_* > checksums.txt

clean:
	rm -rf bin dist
