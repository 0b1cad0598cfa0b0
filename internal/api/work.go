package api

import "time"

// MaxWriteBytes is the most that write_file takes.
const MaxWriteBytes = 10 << 20

// Shell runs a command.
type Shell struct {
	Command string `json:"command"`
	// TimeoutSeconds is clamped to the session's maximum. Zero is the session's default.
	TimeoutSeconds float64 `json:"timeout,omitempty"`
	// Background and Terminal make it a job, which has no timeout unless one is given. They need a daemon that has OpShellJob.
	Background bool `json:"background,omitempty"`
	Terminal   bool `json:"terminal,omitempty"`
}

// ShellJob types to a job and waits for it, or stops it. With no Job it lists the session's jobs.
type ShellJob struct {
	Job     string        `json:"job,omitempty"`
	Input   string        `json:"input,omitempty"`
	WaitFor string        `json:"wait_for,omitempty"`
	Wait    time.Duration `json:"wait"`
	Stop    bool          `json:"stop,omitempty"`
}

// Path is a request that names one file, folder or address, as the agent wrote it.
type Path struct {
	Path string `json:"path"`
}

// ReadFile reads a file. Offset and Limit count lines from 1; zero leaves them unset.
type ReadFile struct {
	Path   string `json:"path"`
	Offset int    `json:"offset,omitempty"`
	Limit  int    `json:"limit,omitempty"`
}

// WriteFile replaces a file's content.
type WriteFile struct {
	Path    string `json:"path"`
	Content []byte `json:"-"`
}

func (w *WriteFile) payload() *[]byte { return &w.Content }

// EditFile replaces text in a file.
type EditFile struct {
	Path       string `json:"path"`
	OldText    string `json:"old_text"`
	NewText    string `json:"new_text"`
	ReplaceAll bool   `json:"replace_all,omitempty"`
}
