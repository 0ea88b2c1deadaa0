# Playing needs only Go. Testing and linting also need Node.js with npm.

GOLANGCI_LINT := .cache/golangci-lint
WEB_PACKAGES  := web/node_modules/.installed
RELEASE       := e274030
RELEASED      := .cache/release-$(RELEASE)
PLATFORMS     := darwin/arm64 windows/amd64

.PHONY: help run demo cluster bench test test-go test-web web-packages lint lint-go lint-api lint-web cross dist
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

bench: ## Measure the server beside its peers (Linux, 2 cores, 20 min); ARGS=-short takes 8, and ARGS=-help says more
	go run ./cmd/bench $(ARGS)

test: ## Run every test; fetches the browsers and proxies, and names any suite that cannot run
	@.ci/test

test-go: ## Run the Go tests, with the race detector
	@.ci/test go

test-web: ## Run the web client's tests, in Chromium, Firefox and WebKit
	@.ci/test web

lint: lint-go lint-api lint-web ## Run every linter

lint-go: $(GOLANGCI_LINT) ## Lint the Go code and check its format
	$(GOLANGCI_LINT) run ./...
	cd docs/tictactoe && ../../$(GOLANGCI_LINT) run ./...
	cd docs/snake && ../../$(GOLANGCI_LINT) run ./...
	cd docs/routers && ../../$(GOLANGCI_LINT) run --build-tags nomsgpack ./...
	cd docs/site && ../../$(GOLANGCI_LINT) run ./...
	@! grep -nE '^\s*(go|select) |<-|\bchan\b' hub/internal/*/core/*.go || { echo "A pure core may have no goroutine or channel." >&2; exit 1; }
	@! git grep -nE '^[[:space:]]*(\} else )?(if|switch) .*; .*\{( //.*)?$$' -- '*.go' ':!*_test.go' ':!docs' ':!hub/cluster/internal/kv' | grep -vE '(if|switch) [[:alnum:]_, ]+ := ' || \
		{ echo "An if or a switch may begin by declaring variables, but not by changing state." >&2; exit 1; }

lint-api: $(RELEASED)/go.mod ## Check that a program written for the released Go API still builds
	go -C .tools run ./apicheck "$(CURDIR)/$(RELEASED)" "$(CURDIR)"

lint-web: $(WEB_PACKAGES) ## Lint the web client and check its types
	cd web && npm run lint

cross: ## Check that everything builds for macOS and Windows
	@set -e; for platform in $(PLATFORMS); do \
		echo "building for $$platform"; \
		CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/} go build ./...; \
	done

dist: ## Build archives, .debs, container images and checksums in .cache/dist; ARGS="-platforms linux/amd64"
	@rm -rf .cache/dist
	@go -C .tools run ./dist $(ARGS) "$(CURDIR)" "$(CURDIR)/.cache/dist"

web-packages: $(WEB_PACKAGES)

# The linters and packagers have their own module, which keeps their many requirements out of the product's.
$(GOLANGCI_LINT): .tools/go.mod .tools/go.sum
	go -C .tools build -o ../$@ github.com/golangci/golangci-lint/v2/cmd/golangci-lint
	@touch $@

# The release comes from git, so there is no copy of its API that could be renewed over a break.
$(RELEASED)/go.mod:
	@git cat-file -e $(RELEASE) || { echo "The API check needs commit $(RELEASE). In a shallow clone, run git fetch --unshallow." >&2; exit 1; }
	mkdir -p $(@D) && git archive $(RELEASE) | tar -x -C $(@D)

$(WEB_PACKAGES): web/package-lock.json
	@command -v npm >/dev/null || { echo "The web checks need Node.js 20 or later, with npm. Install it and try again." >&2; exit 1; }
	cd web && npm ci --no-audit --no-fund
	@touch $@
