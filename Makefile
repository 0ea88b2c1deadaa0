# Playing needs only Go. Testing and linting also need Node.js with npm, and testing needs nginx and Caddy.

GOLANGCI_LINT := .cache/golangci-lint
WEB_PACKAGES  := web/node_modules/.installed
PLATFORMS     := darwin/arm64 windows/amd64

# Debian keeps nginx off an ordinary user's PATH.
export PATH := $(PATH):/usr/sbin

.PHONY: help run demo cluster bench test test-go test-web proxies lint lint-go lint-web cross
.DELETE_ON_ERROR:

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-9s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

run: ## Start the server; add flags with ARGS="--addr :8080"
	go run ./cmd/throwdown serve $(ARGS)

# The bots start once the server has said where it is, and Ctrl-C reaches both.
demo: ## Start the server with a dozen bots to watch and challenge; ARGS as for run
	@go build -o .cache/throwdown ./cmd/throwdown
	@.cache/throwdown serve $(ARGS) | { \
		IFS= read -r greeting || exit 1; echo "$$greeting"; \
		.cache/throwdown bots "$${greeting##* }" & bots=$$!; \
		trap '' INT; cat; kill $$bots 2>/dev/null; wait; }

# Not "go run", which would keep SIGTERM from the program.
cluster: ## Start three NATS servers and three nodes on loopback; ARGS="--port 9001" or ARGS=--help
	@go build -o .cache/bin/ ./cmd/cluster
	@exec .cache/bin/cluster $(ARGS)

bench: ## Measure the server beside its peers (Linux, 2 cores, 50 min); ARGS="-only games" or ARGS=-help
	go run ./cmd/bench $(ARGS)

test: test-go test-web ## Run every test

test-go: proxies ## Run the Go tests, with the race detector
	go test -race -tags proxies ./...
	go -C docs/tictactoe test -race ./...

test-web: $(WEB_PACKAGES) proxies ## Run the web client's tests, in a real browser
	cd web && npm test

lint: lint-go lint-web ## Run every linter

lint-go: $(GOLANGCI_LINT) ## Lint the Go code and check its format
	$(GOLANGCI_LINT) run ./...
	cd docs/tictactoe && ../../$(GOLANGCI_LINT) run ./...

lint-web: $(WEB_PACKAGES) ## Lint the web client and check its types
	cd web && npm run lint

cross: ## Check that everything builds for macOS and Windows
	@set -e; for platform in $(PLATFORMS); do \
		echo "building for $$platform"; \
		CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/} go build ./...; \
	done

# The tests with the tag "proxies" run the configs of docs/deploy in the real programs.
proxies:
	@missing=$$(for program in nginx caddy; do command -v $$program >/dev/null || printf ' %s' $$program; done); \
	if [ -z "$$missing" ]; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends $$missing; \
	else \
		echo "The proxy tests need:$$missing. Install with 'sudo apt-get install$$missing' or 'brew install$$missing'." >&2; \
		echo "'go test ./...' runs the other Go tests." >&2; exit 1; \
	fi

# The linter has its own module, which keeps its many requirements out of the product's.
$(GOLANGCI_LINT): .tools/go.mod .tools/go.sum
	go -C .tools build -o ../$@ github.com/golangci/golangci-lint/v2/cmd/golangci-lint
	@touch $@

$(WEB_PACKAGES): web/package-lock.json
	@command -v npm >/dev/null || { echo "The web checks need Node.js 20 or later, with npm. Install it and try again." >&2; exit 1; }
	cd web && npm ci --no-audit --no-fund
	@touch $@
