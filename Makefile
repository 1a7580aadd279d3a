export CGO_ENABLED := 0

VERSION := $(shell sed -n 's/^const Version = "\(.*\)"/\1/p' internal/config/version.go)
COMMIT := $(shell git describe --always --abbrev=12 --exclude='*' --dirty=+changes 2>/dev/null)
LINT_VERSION := 2.12.2
LINT := bin/lint-$(LINT_VERSION)/bin/golangci-lint

.PHONY: build static run test race arm64 arm64-compiler arm64-jni lint bench dist clean

build:
	go build -ldflags='-X main.builtFrom=$(COMMIT)' -o bin/gojava ./cmd/gojava

# The static build needs no C library, and cannot run native code.
static:
	go build -tags static -ldflags='-X main.builtFrom=$(COMMIT)' -o bin/gojava-static ./cmd/gojava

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
	CGO_ENABLED=1 go test -race -timeout 30m -run 'TestPrograms/.*/threads' ./test

# Runs the arm64 build under qemu-user. Class files are portable, so this machine's JDKs serve.
arm64:
	GOJAVA_TEST_ARM64=1 go test -timeout 30m -run 'TestPrograms/.*/(language|threads)' ./test

# One random program meets each of the two compilers, and deoptimisation. A debugger meets their frames.
arm64-compiler:
	GOJAVA_TEST_ARM64=1 go test -timeout 30m -run 'TestTiers|TestDebuggerReads|TestRandomMethods//-X(comp|X)' ./test -programs 1

# This needs Debian's gcc-aarch64-linux-gnu and libc6-dev-arm64-cross too.
arm64-jni:
	GOJAVA_TEST_ARM64=native go test -timeout 30m -run TestJNIAgreesWithJava ./test

# The linter's cache records paths, so one that checkouts share reports on the wrong files. With a cache each, they can run at once.
lint: $(LINT)
	GOLANGCI_LINT_CACHE="$(abspath bin/lint-cache)" $(LINT) run --allow-parallel-runners ./...
	go vet ./...
	GOARCH=arm64 go build ./...

# conda-forge's build arrives in seconds, where one from source takes minutes.
$(LINT):
	micromamba create -y -q -p "$(abspath $(@D)/..)" --override-channels -c conda-forge golangci-lint=$(LINT_VERSION) || \
	GOBIN="$(abspath $(@D))" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)

bench: build
	@home=$$(scripts/jdk) && JAVA_HOME=$$home go run ./bench

dist: build
	scripts/dist $(VERSION) $(COMMIT)

clean:
	rm -rf bin dist
