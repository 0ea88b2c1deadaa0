package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/alecthomas/kong"

	"github.com/throwdown-games/throwdown/hub/cluster"
)

type migrateCommand struct {
	Data string    `default:"./data" help:"Folder of the store to copy, or of a backup saved as throwdown.db. It is left as it is."`
	NATS natsFlags `embed:""`
}

func (*migrateCommand) Help() string {
	return "Stop the server first, and start the cluster's first node afterwards. Repeating it is safe.\n\n" +
		"Example:\n\n  throwdown migrate --data /var/lib/throwdown --nats nats://127.0.0.1:4222"
}

func (c *migrateCommand) Validate(command *kong.Context) error {
	if c.NATS.URLs == "" {
		return errNoNATS
	}
	return errors.Join(unsetIfEmpty(command, "data"), c.NATS.parse(command))
}

func (c *migrateCommand) Run(ctx context.Context) error {
	data, dataErr := filepath.Abs(c.Data)
	config, configErr := c.NATS.config()
	if err := errors.Join(dataErr, configErr); err != nil {
		return err
	}
	copied, err := cluster.Import(ctx, data, config)
	if err != nil {
		if copied > 0 || errors.Is(err, cluster.ErrUnreachable) || ctx.Err() != nil {
			err = fmt.Errorf("%w; it is safe to run this again", err)
		}
		return fmt.Errorf("cannot copy %s to %s: %w", data, &c.NATS, explainDataFolder(err, data))
	}
	if copied == 0 {
		fmt.Printf("The store in %s has been copied to %s before, and that cluster is left as it is. Items copied: 0.\n", data, &c.NATS)
		fmt.Println("To restore a backup, or to copy a store that has changed since, choose a new --nats-name.")
		return nil
	}
	fmt.Printf("The store in %s is now in %s. Items copied: %d.\n", data, &c.NATS, copied)
	fmt.Println("Start each node with throwdown serve and the same --nats flags. Players keep their cookies and games.")
	return nil
}
