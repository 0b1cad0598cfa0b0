//go:build !linux

package secrets

// probeKeyring has nothing to ask, since macOS and Windows always have a keyring.
func probeKeyring() error { return nil }
