package backend

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Status is what the engine knows of a computer. Each problem and warning names its fix.
type Status struct {
	Name           string        `json:"name"`
	Engine         *EngineStatus `json:"engine,omitempty"`
	Image          *ImageStatus  `json:"image,omitempty"`
	State          State         `json:"state"`
	ContainerImage string        `json:"containerImage,omitempty"`
	Network        string        `json:"network,omitempty"` // what the computer has, in the words of the settings
	UpgradePending bool          `json:"upgradePending"`
	Unreachable    bool          `json:"-"`        // it runs, and a problem says why its daemon cannot be asked
	Problems       []string      `json:"problems"` // these keep the computer from working
	Warnings       []string      `json:"warnings"`
}

// EngineStatus says which engine answered, and why it was asked.
type EngineStatus struct {
	Host    string `json:"host"`
	Reason  string `json:"reason"`
	Version string `json:"version"`
	Remote  bool   `json:"remote"`
	// Of a cluster:
	Context   string `json:"context,omitempty"`
	Namespace string `json:"namespace,omitempty"`
}

// Summary is one computer in a list of them.
type Summary struct {
	Name    string `json:"name"`
	State   State  `json:"state"`
	Version string `json:"version,omitempty"`
	Note    string `json:"note,omitempty"` // why it is in that state, if that is trouble
}

// ImageStatus describes the image that the settings choose.
type ImageStatus struct {
	Name    string `json:"name"`
	Present bool   `json:"present"`
}

// AddProblem notes each of the errors that err joins, once. Nil adds nothing.
func (s *Status) AddProblem(err error) {
	if err == nil || slices.Contains(s.Problems, err.Error()) {
		return
	}
	// An error that wraps several within a sentence of its own is one problem.
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok || err.Error() != errors.Join(joined.Unwrap()...).Error() {
		s.Problems = append(s.Problems, err.Error())
		return
	}
	for _, one := range joined.Unwrap() {
		s.AddProblem(one)
	}
}

// Status finds out as much as it can. It builds, starts and changes nothing.
func (c *Computer) Status(ctx context.Context) Status {
	s := Status{Name: c.name(), State: StateUnknown, Problems: []string{}, Warnings: []string{}}
	s.AddProblem(c.settings.Check())
	s.AddProblem(c.survey(ctx, &s))
	return s
}

// survey leaves out what depends on a bad setting, which Status has reported.
func (c *Computer) survey(ctx context.Context, s *Status) (err error) {
	if s.Engine, err = c.backend.Engine(ctx); err != nil {
		return err
	}
	image, err := c.backend.Image(ctx)
	if image.Name != "" {
		s.Image = &ImageStatus{Name: image.Name, Present: image.ID != ""}
		s.AddProblem(err)
	}
	if s.Name == "" {
		return nil
	}
	found, err := c.inspect(ctx)
	if err != nil {
		return err
	}
	s.State, s.ContainerImage = found.State, found.Image.Name
	s.AddProblem(found.Unsafe)
	s.AddProblem(found.Broken)
	if found.State == StatePaused || found.State == StateRunning {
		s.AddProblem(found.Unusable)
		s.Unreachable = found.Unusable != nil
	}
	c.surveyNetwork(found, s)
	if s.Image != nil && c.mayHaveNewer(found) {
		// An image that is yet to be built will be the newest of its version.
		toBeBuilt := image.ID == "" && c.settings.Image() == ""
		s.UpgradePending = toBeBuilt || image.Age.After(found.Image.Age)
	}
	if err := c.backend.Diagnose(ctx, s); err != nil {
		return err
	}
	if failed := c.failures.recall(found, image); failed != nil {
		s.UpgradePending = false
		s.Warnings = append(s.Warnings, fmt.Sprintf("the upgrade to %s failed; to try again, run %s. The cause: %v", image.Name, retryAdvice, failed))
	}
	return nil
}
