package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/alecthomas/kong"

	"github.com/throwdown-games/throwdown/hub"
)

const storeFile = "throwdown.db"

// dataFlag is the folder of a stopped server.
type dataFlag struct {
	Data string `default:"./data" help:"Folder of the store."`
}

func (*dataFlag) Validate(command *kong.Context) error { return unsetIfEmpty(command, "data") }

type checkCommand struct {
	Path string `arg:"" optional:"" help:"A backup, a store's file or its folder. The default is the store in --data."`
	dataFlag
}

func (*checkCommand) Help() string {
	return "It changes nothing, and exits with status 1 if anything is damaged. While a server runs, check a backup of it.\n\n" +
		"Example:\n\n  throwdown check backup.db"
}

func (c *checkCommand) Run(ctx context.Context) error {
	file := c.Path
	if file == "" {
		file = filepath.Join(c.Data, storeFile)
	} else if info, err := os.Stat(file); err == nil && info.IsDir() {
		file = filepath.Join(file, storeFile)
	}
	faults := 0
	items, err := hub.CheckStore(ctx, file, func(fault error) {
		faults++
		fmt.Println(fault)
	})
	if err != nil {
		return err
	}
	if faults > 0 {
		return fmt.Errorf("%s is damaged. Faults: %d. Items found: %d", file, faults, items)
	}
	fmt.Printf("%s is whole. Items checked: %d.\n", file, items)
	return nil
}

type compactCommand struct{ dataFlag }

func (*compactCommand) Help() string {
	return "Stop the server first. The folder needs room for a copy of what the store holds. Interrupting it is safe.\n\n" +
		"Example:\n\n  throwdown compact --data /var/lib/throwdown"
}

func (c *compactCommand) Run(ctx context.Context) error {
	file := filepath.Join(c.Data, storeFile)
	before, err := os.Stat(file)
	if err != nil {
		return fmt.Errorf("there is no store to compact: %w", err)
	}
	if err := hub.CompactStore(ctx, c.Data); err != nil {
		return explainDataFolder(err, c.Data)
	}
	after, err := os.Stat(file)
	if err == nil {
		fmt.Printf("%s went from %.1f MB to %.1f MB.\n", file, float64(before.Size())/1e6, float64(after.Size())/1e6)
	}
	return err
}
