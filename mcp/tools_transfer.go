package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/hostguard"
	"computer-mcp/internal/nearpath"
	"computer-mcp/internal/settings"
	"computer-mcp/internal/transfer"
)

type transferInput struct {
	inSession
	Direction    string `arg:"direction,required" enum:"to_computer,from_computer"`
	HostPath     string `arg:"host_path,required" help:"On the user's machine. Best absolute, or from ~."`
	ComputerPath string `arg:"computer_path,required"`
	Overwrite    bool   `arg:"overwrite" help:"Replace files and merge folders. Default false."`
}

var fileTransfer = tool[transferInput]{
	name:  "file_transfer",
	title: "Copy to or from the user's machine",
	description: "Copies a file or folder of any size between the user's machine and the computer, as cp -r does: into the " +
		"destination if that is a folder, otherwise under its name. Credential and start-up locations on the user's machine are refused.",
	effects: effects{destructive: true},
	limit:   func(*server, transferInput) time.Duration { return math.MaxInt64 }, // it fails when it stalls
	run: func(ctx context.Context, s *server, in transferInput) (api.Reply, error) {
		roots, err := s.settings.HostRoots()
		if err != nil {
			return api.Reply{}, err
		}
		home, err := settings.UserHome()
		if err != nil {
			return api.Reply{}, err
		}
		c := copying{server: s, transferInput: in, home: home, guard: hostguard.New(home, roots)}
		if c.hostPath, err = c.guard.Resolve(in.HostPath); err != nil {
			return api.Reply{}, err
		}
		direction := c.toComputer
		if in.Direction == "from_computer" {
			direction = c.fromComputer
		}
		began := time.Now()
		copied, err := c.meter.watch(ctx, direction)
		return api.TextReply(transfer.Describe(copied, time.Since(began))), err
	},
}

// largeFile is the size from which a stream of its own saves more time than it takes to open.
const largeFile = 128 << 20

type copying struct {
	*server
	transferInput
	home, hostPath string
	guard          *hostguard.Guard
	meter          meter
}

func (c *copying) toComputer(ctx context.Context) (api.Copied, error) {
	written := filepath.ToSlash(c.HostPath)
	source := transfer.SourcePath(written, c.hostPath)
	if reason := c.guard.Veto(source, false); reason != "" {
		return api.Copied{}, fmt.Errorf("%s is refused: %s", c.hostPath, reason)
	}
	info, err := os.Lstat(source)
	if err != nil {
		return api.Copied{}, missingOnHost(c.hostPath, err)
	}
	send := api.Send[api.Upload, api.Copied]
	if info.Size() >= largeFile {
		send = api.SendAlone
	}
	stream, w := io.Pipe()
	defer func() { _ = stream.Close() }()
	failure := make(chan error, 1)
	go func() {
		err := transfer.Pack(w, source, c.guard.Veto)
		failure <- err
		w.CloseWithError(err)
	}()
	request := api.Upload{Path: c.ComputerPath, SourceName: transfer.SourceName(written, filepath.ToSlash(c.home)), Overwrite: c.Overwrite}
	copied, err := send(ctx, c.daemon, api.OpUpload, c.Session, request, c.meter.count(stream))
	if errors.Is(err, api.ErrDropped) && len(failure) > 0 {
		if cause := <-failure; cause != nil {
			return copied, cause
		}
	}
	return copied, err
}

func (c *copying) fromComputer(ctx context.Context) (api.Copied, error) {
	stream, err := api.Receive(ctx, c.daemon, api.OpDownload, c.Session, api.Path{Path: c.ComputerPath})
	if err != nil {
		return api.Copied{}, err
	}
	defer func() { _ = stream.Close() }()
	copied, err := transfer.Unpack(c.meter.count(stream), transfer.Destination{
		Path: c.hostPath, IsFolder: strings.HasSuffix(filepath.ToSlash(c.HostPath), "/"),
		SourceName: transfer.SourceName(c.ComputerPath, api.Home), Overwrite: c.Overwrite,
		Rules: transfer.LocalRules, Veto: c.guard.Veto,
	})
	if errors.Is(err, transfer.ErrUnwritable) {
		err = fmt.Errorf("%w; choose a host_path in a writable folder, such as ~/Downloads", err)
	}
	return copied, err
}

func missingOnHost(path string, cause error) error {
	if !errors.Is(cause, fs.ErrNotExist) {
		return fmt.Errorf("on the user's machine, %w; ask the user for a path that can be read", cause)
	}
	if near := nearpath.Suggest(path); near != "" {
		return fmt.Errorf("%s does not exist on the user's machine; did you mean %s?", path, near)
	}
	return fmt.Errorf("%s does not exist on the user's machine; give an absolute host_path, or ask the user where it is", path)
}
