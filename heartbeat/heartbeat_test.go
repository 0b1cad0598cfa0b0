package heartbeat

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestOwnerIsLostAfterThreeMissedBeats(t *testing.T) {
	var m Monitor
	m.Beat("silent")
	m.Beat("late")
	if lost := m.Advance(30 * time.Second); lost != nil {
		t.Fatalf("lost %v when the third beat was only just due", lost)
	}
	m.Beat("late")
	if lost := m.Advance(3 * time.Second); !slices.Equal(lost, []string{"silent"}) {
		t.Fatalf("lost %v, want only the silent owner", lost)
	}
	if lost := m.Advance(time.Second); lost != nil {
		t.Fatalf("lost %v a second time", lost)
	}
}

func TestSendOutlivesBeatsThatHang(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 45*time.Second)
		defer cancel()
		beats := 0
		Send(ctx, func(ctx context.Context) error {
			beats++
			<-ctx.Done()
			return ctx.Err()
		})
		if beats != 4 {
			t.Fatalf("%d beats in 45 s, want 4", beats)
		}
	})
}
