package network

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"

	"computer-mcp/internal/guest/system/proc"
)

const (
	systemBundle = "/etc/ssl/certs/ca-certificates.crt"
	// trustScript takes a policy for Chromium on its input, and also puts the authorities in that into the system's store.
	trustScript = "/usr/lib/computer/trust"
	// trustPolicy is written last, so it shows what the whole computer trusts.
	trustPolicy = "/etc/chromium/policies/managed/authorities.json"
)

// trust is the private authorities that the computer's programs accept.
type trust struct{ mu sync.Mutex }

// set makes them exactly those that wanted gives.
func (t *trust) set(ctx context.Context, wanted func() [][]byte) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	policy := policyFor(wanted())
	if now, _ := os.ReadFile(trustPolicy); bytes.Equal(now, policy) {
		return nil
	}
	var output proc.Tail
	cmd := exec.Command("sudo", "-n", trustScript)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(policy), &output, &output
	script, err := proc.Start(cmd)
	if err == nil {
		if !script.Wait(ctx) {
			return ctx.Err()
		}
		if script.ExitCode() == 0 {
			return nil
		}
		err = fmt.Errorf("exit code %d: %s", script.ExitCode(), output.String())
	}
	return fmt.Errorf("the computer cannot apply the setting CA_FILE (%w); `computer-mcp remove` gives a new container with the same home folder", err)
}

// policyFor returns nothing for no authorities.
func policyFor(authorities [][]byte) []byte {
	if len(authorities) == 0 {
		return nil
	}
	slices.SortFunc(authorities, bytes.Compare)
	policy, _ := json.Marshal(map[string][][]byte{"CACertificates": slices.CompactFunc(authorities, bytes.Equal)})
	return policy
}
