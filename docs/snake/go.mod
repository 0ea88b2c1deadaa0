module example.com/snake

go 1.26.0

require github.com/throwdown-games/throwdown v0.0.0

replace github.com/throwdown-games/throwdown => ../..
