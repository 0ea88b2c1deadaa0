package engine

import (
	"maps"
	"slices"
)

// Option is a whole number that a challenge may choose, from Min to Max inclusive.
type Option struct {
	Default, Min, Max int
	// Arena is the default in a tournament, where a stalled match holds others up; 0 means the same as Default.
	Arena int
}

// Label is how people see an option.
type Label struct {
	Title string
	// Choices, if set, names each value from the option's Min to its Max.
	Choices []string
	// Off, if set, names the value 0, such as "no limit", which must be the option's Min and Default.
	// An option that is off is left out of challenges and records, so adding one changes none that do without it.
	Off string
}

// Options are chosen values, by name.
type Options map[string]int

// Resolve checks chosen against the game's options and fills in the defaults, but for those that are off.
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
	maps.DeleteFunc(resolved, func(name string, value int) bool { return value == 0 && i.Labels[name].Off != "" })
	return resolved, nil
}
