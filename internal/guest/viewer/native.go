package viewer

import (
	"context"
	"net"
	"time"

	"computer-mcp/internal/guest/system/crash"
	"computer-mcp/internal/guest/viewer/rfb"
)

const (
	// nativePause is how long the agent stays paused after a native client's last input.
	nativePause = 10 * time.Second
	// passwordLimit leaves a person time to type it.
	passwordLimit = 2 * time.Minute
)

func (v *Viewer) native(client net.Conn, number int) {
	hangUp := func() { _ = client.Close() }
	defer hangUp()
	defer context.AfterFunc(v.life, hangUp)()
	_ = client.SetDeadline(time.Now().Add(passwordLimit))
	if v.computer.Screen(number) == nil || rfb.Challenge(client, v.guard.key, v.guard.admitNative) != nil {
		return
	}
	_ = client.SetDeadline(time.Time{})
	s := v.computer.Screen(number)
	if s == nil {
		return
	}
	seat, err := sit(s)
	if err != nil {
		return
	}
	defer seat.leave()
	v.countNative(number, 1)
	defer v.countNative(number, -1)

	resume := crash.AfterFunc(nativePause, seat.release)
	defer resume.Stop()
	seat.run(client, hangUp, func(m rfb.Message) bool {
		if m.Kind != rfb.Viewing && m.Kind != rfb.Resize {
			resume.Reset(nativePause)
			seat.take()
		}
		return true
	})
}

func (v *Viewer) countNative(number, change int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.natives[number] += change
}
