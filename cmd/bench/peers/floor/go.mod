module github.com/throwdown-games/throwdown/cmd/bench/peers/floor

go 1.26.0

require github.com/coder/websocket v1.8.15
