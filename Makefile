export CGO_ENABLED := 0

VERSION := $(shell sed -n 's/^const version = "\(.*\)"/\1/p' cmd/gojava/version.go)
COMMIT := $(shell git describe --always --abbrev=12 --exclude='*' --dirty=+changes 2>/dev/null)
LINT_VERSION := 2.15.0
LINT := bin/lint-$(LINT_VERSION)/golangci-lint

.PHONY: build run test race lint bench dist clean

build:
	go build -ldflags='-X main.builtFrom=$(COMMIT)' -o bin/gojava ./cmd/gojava

run: build
	@home=$$(scripts/jdk) && JAVA_HOME=$$home examples/three-loaders/run bin/gojava

# The first run names the JDKs, which go test would otherwise keep to itself.
test:
	@scripts/jdk >/dev/null
	@go test -count=1 -v -run '^TestAll$$' ./internal/jdk/jdktest | grep -o 'testing on .*'
	go test -timeout 60m ./...

# Only this build uses cgo, which Go's race detector needs.
race:
	CGO_ENABLED=1 go test -race ./internal/thread
	CGO_ENABLED=1 go test -race -run 'TestPrograms/.*/threads' ./cmd/gojava

lint: $(LINT)
	$(LINT) run ./...
	go vet ./...
	GOARCH=arm64 go build ./...

$(LINT):
	@mkdir -p $(@D)
	if golangci-lint version --short 2>/dev/null | grep -qx 'v\?$(LINT_VERSION)'; then ln -sf "$$(command -v golangci-lint)" $@; \
	else GOBIN="$(abspath $(@D))" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION); fi

bench: build
	@home=$$(scripts/jdk) && JAVA_HOME=$$home go run ./bench

dist: build
	scripts/dist $(VERSION) $(COMMIT)

clean:
	rm -rf bin dist
