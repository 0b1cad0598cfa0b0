package docker

import (
	"context"
	"os"

	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/settings"
)

// life gives Computer its methods Prepare, Start, Dial, ViewerAddress, Forwarding, Logs, Stop and Remove.
type life = backend.Computer

// Computer is one named container with its network and home volume, for programs that want only Docker. It is
// safe for concurrent use, also with other processes that use the same name.
type Computer struct{ *life }

// New returns the computer that the settings name. It touches nothing.
func New(s settings.Settings) *Computer {
	return &Computer{backend.New(Backend(s), s, os.UserCacheDir)}
}

// The states of a computer.
const (
	StateUnknown = "unknown"
	StateMissing = "missing"
	StateStopped = "stopped"
	StatePaused  = "paused"
	StateRunning = "running"
)

// Status is what the engine knows of a computer. Each problem and warning names its fix.
type Status struct {
	Name           string        `json:"name"`
	Engine         *EngineStatus `json:"engine,omitempty"`
	Image          *ImageStatus  `json:"image,omitempty"`
	State          string        `json:"state"`
	ContainerImage string        `json:"containerImage,omitempty"`
	UpgradePending bool          `json:"upgradePending"`
	Problems       []string      `json:"problems"` // these keep the computer from working
	Warnings       []string      `json:"warnings"`
}

// EngineStatus says which engine answered, and why it was asked.
type EngineStatus struct {
	Host    string `json:"host"`
	Reason  string `json:"reason"`
	Version string `json:"version"`
	Remote  bool   `json:"remote"`
}

// ImageStatus describes the image that the settings choose.
type ImageStatus backend.ImageStatus

// Status finds out as much as it can. It builds, starts and changes nothing.
func (c *Computer) Status(ctx context.Context) Status {
	s := c.life.Status(ctx)
	var engine *EngineStatus
	if e := s.Engine; e != nil {
		engine = &EngineStatus{Host: e.Host, Reason: e.Reason, Version: e.Version, Remote: e.Remote}
	}
	return Status{
		Name: s.Name, Engine: engine, Image: (*ImageStatus)(s.Image), State: string(s.State),
		ContainerImage: s.ContainerImage, UpgradePending: s.UpgradePending, Problems: s.Problems, Warnings: s.Warnings,
	}
}

// AddProblem notes each of the errors that err joins. Nil adds nothing.
func (s *Status) AddProblem(err error) {
	more := backend.Status{Problems: s.Problems}
	more.AddProblem(err)
	s.Problems = more.Problems
}
