package backup

import (
	"context"
	"fmt"
	"os"
	"time"
)

const progressPace = time.Second

// meter reads or writes a file, tells how far it has got, and ends with its context.
type meter struct {
	file *os.File
	ctx  context.Context //nolint:containedctx // Read and Write have no other way to it
	verb string
	tell func(string)

	done, total int64 // the total is zero if it is not known
	told        time.Time
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	return m.count(m.file.ReadAt(p, m.done))
}

func (m *meter) Write(p []byte) (int, error) { return m.count(m.file.Write(p)) }

func (m *meter) count(n int, err error) (int, error) {
	m.done += int64(n)
	if time.Since(m.told) >= progressPace {
		m.told = time.Now()
		line := fmt.Sprintf("%s: %s", m.verb, Size(m.done))
		if m.total > 0 {
			line += " of " + Size(m.total)
		}
		m.tell(line)
	}
	return n, err
}

// Size words a number of bytes.
func Size(bytes int64) string { return fmt.Sprintf("%.1f MB", float64(bytes)/1e6) }
