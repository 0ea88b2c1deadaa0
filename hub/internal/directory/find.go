package directory

import (
	"maps"
	"strings"

	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/hub/internal/names"
)

const maxFound = 20

// Find returns some of the online players whose names contain text, in any letter case, and whether there are more.
// Names that begin with it go first.
func (d *Directory) Find(text string) (found map[string]wire.Player, more bool) {
	text = names.Fold(text)
	beginning, found := d.env.Presence.First(func(_, name string) bool { return strings.HasPrefix(name, text) }, maxFound)
	within, others := d.env.Presence.First(func(_, name string) bool { return strings.Index(name, text) > 0 }, maxFound-len(found))
	maps.Copy(found, others)
	return found, beginning+within > maxFound
}
