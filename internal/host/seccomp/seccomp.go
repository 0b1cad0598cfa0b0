// Package seccomp holds the container's system call filter.
//
// profile.json is a modified copy of the Moby project's default profile, which is under the Apache
// License 2.0 (see LICENSE in this folder). The change is its last rule.
package seccomp

import (
	_ "embed" // for Profile
	"encoding/json"
	"slices"
)

//go:generate go run generate.go

// Profile is Docker's default profile, and also allows the calls that Chromium's sandbox makes.
//
//go:embed profile.json
var Profile string

// ForRuntime returns Profile in the form that a Kubernetes node takes. That has no conditions, and would
// allow what Docker allows only with a capability.
func ForRuntime() ([]byte, error) {
	type rule struct {
		Names    []string         `json:"names"`
		Action   string           `json:"action"`
		Args     json.RawMessage  `json:"args,omitempty"`
		ErrnoRet *int             `json:"errnoRet,omitempty"`
		Includes *json.RawMessage `json:"includes,omitempty"`
	}
	var profile struct {
		DefaultAction   string `json:"defaultAction"`
		DefaultErrnoRet int    `json:"defaultErrnoRet"`
		Syscalls        []rule `json:"syscalls"`
	}
	if err := json.Unmarshal([]byte(Profile), &profile); err != nil {
		return nil, err
	}
	var kept []rule
	for _, r := range profile.Syscalls {
		var needs struct{ Caps, Arches []string }
		if r.Includes != nil {
			if err := json.Unmarshal(*r.Includes, &needs); err != nil {
				return nil, err
			}
		}
		// A runtime passes over the calls that its processor lacks.
		if needs.Caps == nil && (needs.Arches == nil || slices.Contains(needs.Arches, "amd64") || slices.Contains(needs.Arches, "arm64")) {
			r.Includes = nil
			kept = append(kept, r)
		}
	}
	profile.Syscalls = kept
	return json.Marshal(profile)
}
