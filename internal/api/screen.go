package api

import "time"

// Observe asks for a screenshot.
type Observe struct {
	Force  bool    `json:"force,omitempty"`
	Region *Region `json:"region,omitempty"`
}

// Region is a rectangle in the pixels of the returned image.
type Region struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Act runs a batch of actions. Elements and refs need a daemon that has OpRead. The daemon checks the whole batch and applies the defaults.
type Act struct {
	Actions  []Action `json:"actions"`
	Observe  bool     `json:"observe"`
	SettleMS *int     `json:"settle_ms,omitempty"`
	Elements bool     `json:"elements,omitempty"`
	// Ticket is set if an action names a secret, which needs a daemon that has OpAwaitField.
	Ticket string `json:"ticket,omitempty"`
	// Settle waits for the result as a screenshot would, even if the reply shows nothing of it.
	Settle bool `json:"-"`
}

// FeatureTargets is listed by a daemon that looks up an Action's targets.
const FeatureTargets = "targets"

// Action is one step of a batch. Kind, Button and Direction are in lower case.
type Action struct {
	Kind        string   `json:"kind"`
	X           *int     `json:"x,omitempty"`
	Y           *int     `json:"y,omitempty"`
	ToX         *int     `json:"to_x,omitempty"`
	ToY         *int     `json:"to_y,omitempty"`
	Button      string   `json:"button,omitempty"`
	Double      bool     `json:"double,omitempty"`
	Count       *int     `json:"count,omitempty"`
	Modifiers   []string `json:"modifiers,omitempty"`
	Text        string   `json:"text,omitempty"`
	Key         string   `json:"key,omitempty"`
	MS          *int     `json:"ms,omitempty"`
	Direction   string   `json:"direction,omitempty"`
	Amount      *int     `json:"amount,omitempty"`
	Application string   `json:"application,omitempty"`
	URI         string   `json:"uri,omitempty"`
	Ref         string   `json:"ref,omitempty"`
	ToRef       string   `json:"to_ref,omitempty"`
	Clear       bool     `json:"clear,omitempty"`
	Gone        bool     `json:"gone,omitempty"`
	Target      string   `json:"target,omitempty"` // needs FeatureTargets, as ToTarget does
	ToTarget    string   `json:"to_target,omitempty"`
	Secret      string   `json:"secret,omitempty"`
}

// Read asks for the screen as text. Offset counts lines from 1.
type Read struct {
	What   string `json:"what,omitempty"`
	Find   string `json:"find,omitempty"`
	All    bool   `json:"all,omitempty"`
	Offset int    `json:"offset,omitempty"`
}

// FeatureOpenOptions is listed by a daemon that honours every field of OpenPath and LaunchApp.
const FeatureOpenOptions = "options for open_path and launch_app"

// Show says what the reply to opening something holds. The zero value asks for a screenshot alone.
type Show struct {
	NoScreenshot bool `json:"no_screenshot,omitempty"`
	Elements     bool `json:"elements,omitempty"`
}

// OpenPath shows an address or a file. All but Path needs FeatureOpenOptions.
type OpenPath struct {
	Show
	Path       string `json:"path"`
	CurrentTab bool   `json:"current_tab,omitempty"`
	Viewport   string `json:"viewport,omitempty"`
	Dark       bool   `json:"dark,omitempty"`
}

// LaunchApp starts or raises an application. Show needs FeatureOpenOptions.
type LaunchApp struct {
	Show
	Application string `json:"application"`
	URI         string `json:"uri,omitempty"`
}

// Ask puts a request to the user.
type Ask struct {
	Message string        `json:"message"`
	Choices []string      `json:"choices,omitempty"`
	Wait    time.Duration `json:"wait"`
}
