package engine

import (
	"maps"
	"slices"
)

// Option is a whole number that a challenge may choose, from Min to Max inclusive.
type Option struct {
	Default, Min, Max int
}

// Options are chosen values, by name.
type Options map[string]int

// Resolve checks chosen against the game's options and fills in the defaults.
// Its error is a [*Refusal].
func (i Info) Resolve(chosen Options) (Options, error) {
	resolved := make(Options, len(i.Options))
	for name, option := range i.Options {
		resolved[name] = option.Default
	}
	for _, name := range slices.Sorted(maps.Keys(chosen)) {
		option, known := i.Options[name]
		if !known {
			return nil, Refuse(BadRequest, "%s has no option %q.", i.Title, name)
		}
		if value := chosen[name]; value < option.Min || value > option.Max {
			return nil, Refuse(BadRequest, "The option %s must be from %d to %d, not %d.", name, option.Min, option.Max, value)
		}
		resolved[name] = chosen[name]
	}
	return resolved, nil
}
