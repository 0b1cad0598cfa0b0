package apps

import (
	"cmp"
	"os/exec"

	"computer-mcp/internal/guest/system/files"
	"computer-mcp/internal/guest/system/home"
	"computer-mcp/internal/guest/system/proc"
)

// Launcher starts applications on one screen.
type Launcher struct {
	Env   []string
	Group *proc.Group
}

// Program is an application that has been started.
type Program interface {
	// ExitCode is negative while it runs.
	ExitCode() int
	// Output is the last of what it has printed.
	Output() string
}

type program struct {
	*proc.Process
	output proc.Tail
}

func (p *program) Output() string { return p.output.String() }

// Start runs an application in the working folder, or in home if that is gone.
func (l Launcher) Start(app App, target Target, place files.Place) (Program, error) {
	p, line := &program{}, app.Command(target)
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Env, cmd.Dir = l.Env, place.Cwd
	cmd.Stdout, cmd.Stderr = &p.output, &p.output
	if _, err := place.Folder(cmd.Dir); err != nil {
		cmd.Dir = place.Home
	}
	var err error
	p.Process, err = l.Group.Start(cmd)
	if err != nil {
		return p, cmp.Or(home.Locked(), err) // a failed start blames the program for a bad folder
	}
	return p, nil
}
