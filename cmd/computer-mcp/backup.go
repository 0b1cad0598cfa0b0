package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"computer-mcp/internal/host/backup"
	"computer-mcp/internal/settings"
)

// runJob shows progress while work runs, and then the notes of the computer's start.
func runJob(given lookup, path string, work func(*backup.Job) error) error {
	if path == "-" {
		return errors.New("a backup is a file, which is checked whole before it is used; give its path in place of -")
	}
	s := settings.New(given)
	name, err := s.Name()
	if err != nil {
		return err
	}
	show, finish := progressOn(os.Stderr)
	job := &backup.Job{Computer: newComputer(s), Name: name, Path: path, Progress: show}
	err = work(job)
	finish()
	for _, note := range job.Notes {
		fmt.Fprintln(os.Stderr, note)
	}
	return err
}

type backupCommand struct {
	File string `arg:"" type:"path" help:"The file to write, such as home.tar.zst. An earlier backup there is replaced."`
}

func (c backupCommand) Run(ctx context.Context, given lookup) error {
	var saved backup.Saved
	err := runJob(given, c.File, func(job *backup.Job) (err error) {
		saved, err = job.Save(ctx)
		return err
	})
	if err != nil {
		return err
	}
	fmt.Printf("Saved the home folder to %s (%s). It holds the logins and is not encrypted, so keep it private.\n", c.File, backup.Size(saved.Bytes))
	if more := saved.ChangedCount - len(saved.Changed); more > 0 {
		saved.Changed = append(saved.Changed, fmt.Sprintf("and %d more", more))
	}
	if saved.ChangedCount > 0 {
		fmt.Printf("These files were being written, so their copies may be partial:\n  %s\n", strings.Join(saved.Changed, "\n  "))
	}
	return nil
}

type restoreCommand struct {
	File  string `arg:"" type:"path" help:"A file that backup wrote."`
	Force bool   `help:"Replace a home folder that holds files, and end live sessions."`
}

func (c restoreCommand) Run(ctx context.Context, given lookup) error {
	var from backup.Manifest
	var name string
	err := runJob(given, c.File, func(job *backup.Job) (err error) {
		name = job.Name
		from, err = job.Restore(ctx, c.Force)
		return err
	})
	if err != nil {
		return err
	}
	fmt.Printf("Restored the home folder of %s from the backup of %s.\n", name, from.Created.Local().Format(time.DateTime))
	if from.Computer != name {
		fmt.Printf("It is a copy of %q, with a viewer key of its own. Settings such as NETWORK are not copied.\n", from.Computer)
	}
	return nil
}
