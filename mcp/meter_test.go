package mcp

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"computer-mcp/internal/api"
)

func TestATransferFailsOnlyWhenItStalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m meter
		began := time.Now()
		_, err := m.watch(t.Context(), func(ctx context.Context) (api.Copied, error) {
			for range 10 {
				time.Sleep(50*time.Second + time.Millisecond)
				_, _ = io.ReadAll(m.count(strings.NewReader("x")))
			}
			<-ctx.Done()
			return api.Copied{}, nil
		})
		if took := time.Since(began); !errors.Is(err, errStalled) || took != 561*time.Second {
			t.Fatalf("%v after %v", err, took)
		}
	})
}
