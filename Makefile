# Playing needs only Go. Testing and linting also need Node.js with npm.

GOLANGCI_LINT := .cache/golangci-lint
WEB_PACKAGES  := web/node_modules/.installed
PLATFORMS     := darwin/arm64 darwin/amd64 windows/amd64

.PHONY: help run test test-go test-web lint lint-go lint-web cross
.DELETE_ON_ERROR:

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-9s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

run: ## Start the server; add flags with ARGS="--addr :8080"
	go run ./cmd/throwdown serve $(ARGS)

test: test-go test-web ## Run every test

test-go: ## Run the Go tests, with the race detector
	go test -race ./...

test-web: $(WEB_PACKAGES) ## Run the web client's tests, in a real browser
	cd web && npm test

lint: lint-go lint-web ## Run every linter

lint-go: $(GOLANGCI_LINT) ## Lint the Go code and check its format
	$(GOLANGCI_LINT) run ./...

lint-web: $(WEB_PACKAGES) ## Lint the web client and check its types
	cd web && npm run lint

cross: ## Check that everything builds for macOS and Windows
	@set -e; for platform in $(PLATFORMS); do \
		echo "building for $$platform"; \
		CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/} go build ./...; \
	done

# The linter has its own module, which keeps its many requirements out of the product's.
$(GOLANGCI_LINT): .tools/go.mod .tools/go.sum
	go -C .tools build -o ../$@ github.com/golangci/golangci-lint/v2/cmd/golangci-lint
	@touch $@

$(WEB_PACKAGES): web/package-lock.json
	@command -v npm >/dev/null || { echo "The web checks need Node.js 20 or later, with npm. Install it and try again." >&2; exit 1; }
	cd web && npm ci --no-audit --no-fund
	@touch $@
