package names

import (
	"slices"

	"github.com/throwdown-games/throwdown/client/wire"
)

// Policy is what an operator lets players write for others to see. The zero value allows everything.
type Policy struct {
	// GeneratedOnly keeps players from choosing a name.
	GeneratedOnly bool
	refused       []word
}

// NewPolicy returns a policy that refuses some words. It ignores those that are blank.
func NewPolicy(generatedOnly bool, refused []string) Policy {
	p := Policy{GeneratedOnly: generatedOnly}
	for _, listed := range refused {
		if w := parseWord(listed); w.text != "" {
			p.refused = append(p.refused, w)
		}
	}
	return p
}

// Name is [Clean] for a name that a player chooses.
func (p Policy) Name(typed string) (string, error) {
	if p.GeneratedOnly {
		return "", wire.ErrNotAllowed.Errorf("This server gives everybody a name, which cannot be changed.")
	}
	name, err := Clean(typed)
	if err == nil && p.refuses(name) {
		return "", wire.ErrBadName.Errorf("That name is not allowed here. Choose another.")
	}
	return name, err
}

// CheckText refuses other public text, such as a title, if it has a refused word in it.
func (p Policy) CheckText(text string) error {
	if p.refuses(text) {
		return wire.ErrBadRequest.Errorf("That has a word in it that is not allowed here.")
	}
	return nil
}

func (p Policy) refuses(text string) bool {
	return len(p.refused) > 0 && slices.ContainsFunc(p.refused, read(text).has)
}
