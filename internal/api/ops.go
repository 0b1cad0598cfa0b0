// Package api is the protocol between the host and the daemon: the wire types, their framing, the one
// client and the server's half. It only grows: a field or an operation is never renamed or removed.
package api

import "time"

// Fixed places in the container.
const (
	DaemonPath = "/usr/local/bin/computerd"
	RunDir     = "/run/computerd"
	SocketPath = RunDir + "/api.sock"
	RelayPath  = RunDir + "/relay.sock" // where "computerd relay" hands its stdio to the daemon
	User       = "computer"
	Home       = "/home/computer"
	// ViewerPort is the viewer's port inside the container. Screen n's VNC port is ViewerPort + n.
	ViewerPort = 20900
	MaxScreens = 16
	// LoopbackVariable is "true" where only loopback may reach those ports, as in a pod, whose network is its neighbours' too.
	LoopbackVariable = "COMPUTER_LOOPBACK"
)

const (
	// CallLimit is how long a host gives a call, besides the waits that the call asks for. It is under the 60 s
	// that some clients give, so that the agent gets our error and not theirs.
	CallLimit = 50 * time.Second
	// QueueLimit is how much of that a call may spend waiting for its turn on a screen. The rest is enough for an
	// application to start and the screen to settle.
	QueueLimit = CallLimit - 20*time.Second
)

// Op names an operation and binds its request and response types. The names are also the features
// that a daemon lists in Hello.
type Op[Request, Response any] string

// Operations on the computer as a whole.
const (
	OpHello        Op[None, Hello]           = "hello"
	OpStatus       Op[None, Status]          = "status"
	OpHeartbeat    Op[Owner, None]           = "heartbeat"
	OpGoodbye      Op[Owner, None]           = "goodbye"
	OpStartSession Op[StartSession, Started] = "start_session"
)

// Operations in a session, named after the tools that they serve.
const (
	OpEndSession Op[None, Reply]      = "end_session"
	OpObserve    Op[Observe, Reply]   = "computer_observe"
	OpRead       Op[Read, Reply]      = "computer_read"
	OpAct        Op[Act, Reply]       = "computer_act"
	OpOpenPath   Op[OpenPath, Reply]  = "open_path"
	OpLaunchApp  Op[LaunchApp, Reply] = "launch_app"
	OpAsk        Op[Ask, Reply]       = "ask_user"
	OpShell      Op[Shell, Reply]     = "shell"
	OpShellJob   Op[ShellJob, Reply]  = "shell_job"
	OpSetCwd     Op[Path, Reply]      = "set_cwd"
	OpListFiles  Op[Path, Reply]      = "list_files"
	OpReadFile   Op[ReadFile, Reply]  = "read_file"
	OpWriteFile  Op[WriteFile, Reply] = "write_file"
	OpEditFile   Op[EditFile, Reply]  = "edit_file"
)

// None is an empty request or response.
type None struct{}

// Hello says what a daemon is and what it can do.
type Hello struct {
	Version  string   `json:"version"`
	Features []string `json:"features"`
}

// Status is the computer's state.
type Status struct {
	Version   string        `json:"version"`
	ViewerKey string        `json:"viewerKey"`
	Sandbox   bool          `json:"sandbox"` // whether the browser can use its sandbox
	Sessions  []SessionInfo `json:"sessions"`
	Usage     Usage         `json:"usage,omitzero"`
	Refused   []Refused     `json:"refused,omitempty"` // latest first
	Moving    int           `json:"moving,omitempty"`  // backups and restores under way
	Home      string        `json:"home,omitempty"`    // as in SecretField, once a secret has been asked for
}

// Usage is what the daemon's own process holds.
type Usage struct {
	Goroutines    int `json:"goroutines"`
	OpenFiles     int `json:"openFiles"`
	HeapBytes     int `json:"heapBytes"` // live at the last collection
	ResidentBytes int `json:"residentBytes"`
}

// SessionInfo describes a live session.
type SessionInfo struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Screen  int       `json:"screen,omitempty"`
	Started time.Time `json:"started"`
}

// Owner identifies a running server.
type Owner struct {
	ID string `json:"id"`
}

// StartSession asks for a new session. It counts as a heartbeat of its owner.
type StartSession struct {
	Owner   string        `json:"owner"`
	Title   string        `json:"title"`
	Options SessionConfig `json:"options"`
	// StopAfter is how long the computer runs unused. Zero changes nothing.
	StopAfter time.Duration `json:"stopAfter,omitempty"`
	Network   Network       `json:"network,omitzero"` // needs FeatureNetwork
}

// Values of StopAfter.
const (
	DefaultStopAfter               = 8 * time.Hour
	StopNever        time.Duration = -1
)

// SessionConfig holds the settings that a session takes from the server that starts it.
type SessionConfig struct {
	ScreenWidth     int           `json:"screenWidth"`
	ScreenHeight    int           `json:"screenHeight"`
	ShellTimeout    time.Duration `json:"shellTimeout"`
	ShellTimeoutMax time.Duration `json:"shellTimeoutMax"`
	IdleTimeout     time.Duration `json:"idleTimeout"`
	Private         bool          `json:"private,omitempty"` // needs FeaturePrivate
	NoAdBlock       bool          `json:"noAdBlock,omitempty"`
	DevToolsIdle    time.Duration `json:"devToolsIdle,omitempty"`
	NoTimeline      bool          `json:"noTimeline,omitempty"`
	// MaxShortSide bounds the shorter side of images, for a client that would shrink them. Zero is no bound.
	MaxShortSide int `json:"maxShortSide,omitempty"`
}

// Started answers StartSession.
type Started struct {
	Session   string   `json:"session"`
	ViewerKey string   `json:"viewerKey"`
	Notes     []string `json:"notes,omitempty"` // for the agent
}

// Reply is a tool's result: text blocks, then at most one image.
type Reply struct {
	Text      []string `json:"text"`
	ImageType string   `json:"imageType,omitempty"`
	Image     []byte   `json:"-"`
}

// TextReply makes a reply of text blocks.
func TextReply(blocks ...string) Reply { return Reply{Text: blocks} }

func (r *Reply) payload() *[]byte { return &r.Image }
