// Package seccomp holds the container's system call filter.
//
// profile.json is a modified copy of the Moby project's default profile, which is under the Apache
// License 2.0 (see LICENSE in this folder). The change is its last rule.
package seccomp

import _ "embed" // for Profile

//go:generate go run generate.go

// Profile is Docker's default profile, and also allows the calls that Chromium's sandbox makes.
//
//go:embed profile.json
var Profile string
