package hub

import (
	"context"
	"errors"
	"fmt"

	"github.com/throwdown-games/throwdown/hub/internal/delivery"
	"github.com/throwdown-games/throwdown/hub/internal/devicelink"
	"github.com/throwdown-games/throwdown/hub/internal/identity"
	"github.com/throwdown-games/throwdown/hub/internal/matchmaking"
	"github.com/throwdown-games/throwdown/hub/internal/moderation"
	"github.com/throwdown-games/throwdown/hub/internal/players"
	"github.com/throwdown-games/throwdown/hub/internal/record"
	"github.com/throwdown-games/throwdown/hub/internal/store"
	"github.com/throwdown-games/throwdown/hub/internal/tournament"
)

var checkers = []store.Checker{
	identity.Check, players.Check, matchmaking.Check, moderation.Check, record.Check, tournament.Check, devicelink.Check, delivery.Check,
}

// CheckStore reads all of a backup, or of the file of a store that is not in use, and changes nothing. It calls
// report with each fault, and returns how many items it found. It returns an error if it could not look at them all.
func CheckStore(ctx context.Context, file string, report func(fault error)) (items int, err error) {
	items, err = store.Check(ctx, file, checkers, report)
	if errors.Is(err, store.ErrInUse) {
		err = fmt.Errorf("a server is using %s; stop it, or check a backup", file)
	}
	return items, err
}

// CompactStore gives the free space in a store that is not in use back to the disk. If it is interrupted, the store loses nothing.
func CompactStore(ctx context.Context, dataDir string) error {
	err := store.Compact(ctx, dataDir)
	if errors.Is(err, store.ErrInUse) {
		err = fmt.Errorf("a server is using the store in %s; stop it first", dataDir)
	}
	return err
}
