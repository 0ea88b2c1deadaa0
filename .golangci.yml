version: "2"

run:
  build-tags: [packages, peers, proxies]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/throwdown-games/throwdown]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - funlen
    - gocognit
    - gocritic
    - gosec
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - sloglint
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  settings:
    # Imports point one way: cmd → hub → engine, and cmd → client → engine.
    depguard:
      rules:
        hub:
          list-mode: lax
          files: ["${base-path}/hub/**", "!**/rig/**", "!**/hubtest/**", "!**/playtest/**", "!$test"]
          allow:
            - github.com/throwdown-games/throwdown/client/wire
          deny:
            - pkg: github.com/throwdown-games/throwdown/engine/
              desc: the hub names no game; its Config brings them
            - pkg: github.com/throwdown-games/throwdown/client
              desc: the hub shares only client/wire with the SDK
        client:
          files: ["${base-path}/client/**", "!$test"]
          deny:
            - pkg: github.com/throwdown-games/throwdown/hub
              desc: a client must not link the server
            - pkg: github.com/throwdown-games/throwdown/web
              desc: a client must not link the browser client
        wire:
          files: ["${base-path}/client/wire/**", "!$test"]
          deny:
            - pkg: github.com/throwdown-games/throwdown
              desc: both ends import wire, so it imports nothing of ours
        # The engine and the rules may use only what is pure.
        engine:
          list-mode: strict
          files: ["${base-path}/engine/**", "!**/gametest/**", "!**/rulestest/**", "!$test"]
          allow:
            - bytes$
            - cmp$
            - crypto/sha256$
            - encoding/hex$
            - encoding/json$
            - errors$
            - fmt$
            - iter$
            - maps$
            - math$
            - math/bits$
            - math/rand/v2$
            - reflect$
            - slices$
            - strconv$
            - strings$
            - time$
            - github.com/throwdown-games/throwdown/engine
        # So may what a room or a tournament decides.
        core:
          list-mode: strict
          files: ["${base-path}/hub/internal/*/core/**", "!$test"]
          allow:
            - bytes$
            - cmp$
            - encoding/binary$
            - encoding/json$
            - errors$
            - fmt$
            - io$
            - maps$
            - math/rand/v2$
            - runtime/debug$
            - slices$
            - strconv$
            - strings$
            - time$
            - github.com/throwdown-games/throwdown/client/wire$
            - github.com/throwdown-games/throwdown/engine$
            - github.com/throwdown-games/throwdown/hub/internal/ids$
            - github.com/throwdown-games/throwdown/hub/internal/journal$
            - github.com/throwdown-games/throwdown/hub/internal/names$
            - github.com/throwdown-games/throwdown/hub/internal/op$
            - github.com/throwdown-games/throwdown/hub/internal/room/core$
            - github.com/throwdown-games/throwdown/hub/internal/view$
            - github.com/throwdown-games/throwdown/hub/internal/when$
    # These close the gaps in those two lists, and "make lint" looks for goroutines and channels.
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTicker|NewTimer)$
          msg: pure code reads no clock; it is told the time
        - pattern: ^rand\.(N|Int.*|Uint.*|Float.*|Perm|Shuffle|NormFloat64|ExpFloat64)$
          msg: pure code draws only from the generator that it is handed
        - pattern: ^ids\.New
          msg: pure code draws only from the generator that it is handed
        - pattern: ^(fmt\.(Print|Scan).*|print|println)$
          msg: pure code does no I/O
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    funlen:
      lines: 60
      statements: 40
    gocognit:
      min-complexity: 20
    gosec:
      excludes:
        - G104 # errcheck covers unchecked errors
    govet:
      enable: [nilness, unusedwrite]
    nolintlint:
      require-explanation: true
      require-specific: true

  exclusions:
    generated: strict
    paths: [node_modules]
    rules:
      - linters: [forbidigo]
        path-except: ^(engine|hub/internal/[a-z]+/core)/
      # The rig is the scenarios' vocabulary: they import it with a dot, and Watch or Ping needs no comment.
      - linters: [revive, staticcheck]
        path: ^hub/scenarios/
        text: dot imports
      - linters: [revive]
        path: ^hub/internal/rig/
        text: "^exported: exported"
      # Its methods are those of net.Conn and net.Listener.
      - linters: [revive]
        path: ^hub/internal/memnet/
        text: "^exported: exported method"
      # Tests draw from seeded generators, and run programs and read files that they made.
      - linters: [gosec]
        path: _test\.go$
        text: G404|G204|G304
      - linters: [errcheck]
        path: _test\.go$
        source: ^\s*defer 
