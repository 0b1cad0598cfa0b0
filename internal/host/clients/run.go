package clients

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

const commandLimit = time.Minute

// run runs a client's own command, away from any project whose servers it would take into account.
func run(ctx context.Context, home, program string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, commandLimit)
	defer cancel()
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = home, &complaint, time.Second
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("`%s %s` failed (%w): %s\nMend that, or add by hand what `computer-mcp setup` prints",
			program, strings.Join(args[:2], " "), err, strings.TrimSpace(complaint.String()))
	}
	return out, nil
}
