package main

import (
	"context"
)

type backupCommand struct {
	File string `arg:"" type:"path" help:"The file to write. It must not be there yet."`
	dataFlags
}

// Run writes the backup.
func (c *backupCommand) Run(ctx context.Context) error {
	data, err := c.data()
	if err != nil {
		return err
	}
	if err := data.Backup(ctx, c.File); err != nil {
		return err
	}
	say("wrote and checked " + c.File)
	return nil
}
