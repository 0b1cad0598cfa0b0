package x11

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/jezek/xgb/damage"
	"github.com/jezek/xgb/shm"
	"github.com/jezek/xgb/xfixes"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/sys/unix"

	"computer-mcp/internal/guest/screen/picture"
)

type capture struct {
	mu      sync.Mutex
	frame   picture.Frame // in memory shared with the server
	segment shm.Seg
	damage  damage.Damage
	drawn   xfixes.Region
	dirty   atomic.Bool
	wake    chan struct{}
}

func (d *Display) prepareCapture() error {
	c := &d.capture
	c.wake = make(chan struct{}, 1)
	id, err := unix.SysvShmGet(unix.IPC_PRIVATE, 4*d.size.X*d.size.Y, unix.IPC_CREAT|0o600)
	if err != nil {
		return fmt.Errorf("no shared memory for the screen: %w", err)
	}
	// Marked for removal, the segment lasts only while attached, so no crash leaks it. Linux still lets
	// the server attach.
	pix, err := unix.SysvShmAttach(id, 0, 0)
	_, _ = unix.SysvShmCtl(id, unix.IPC_RMID, nil)
	if err != nil {
		return fmt.Errorf("no shared memory for the screen: %w", err)
	}
	c.frame = picture.Frame{Size: d.size, Pix: pix}
	if c.segment, err = shm.NewSegId(d.conn); err != nil {
		return err
	}
	if c.damage, err = damage.NewDamageId(d.conn); err != nil {
		return err
	}
	if c.drawn, err = xfixes.NewRegionId(d.conn); err != nil {
		return err
	}
	xfixes.CreateRegion(d.conn, c.drawn, nil)
	c.dirty.Store(true)
	damage.QueryVersion(d.conn, 1, 1)
	damage.Create(d.conn, c.damage, xproto.Drawable(d.root), damage.ReportLevelNonEmpty)
	return shm.AttachChecked(d.conn, c.segment, uint32(id), false).Check()
}

func (c *capture) noteDamage() {
	c.dirty.Store(true)
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

func (c *capture) release() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.frame.Pix != nil {
		_ = unix.SysvShmDetach(c.frame.Pix)
		c.frame.Pix = nil
	}
}

// Damaged wakes its one reader when something has been drawn. Drawing need not have changed a pixel.
func (d *Display) Damaged() <-chan struct{} { return d.capture.wake }

// Dirty reports whether something is known to have been drawn since the last Capture.
func (d *Display) Dirty() bool { return d.capture.dirty.Load() }

// Capture hands the screen's pixels to use, unless nothing has been drawn since the last time. The frame is
// valid only until use returns.
func (d *Display) Capture(use func(*picture.Frame)) error {
	c := &d.capture
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.frame.Pix == nil {
		return lost(errors.New("closed"))
	}
	known := c.dirty.Swap(false)
	damage.Subtract(d.conn, c.damage, 0, c.drawn)
	if !known { // an event may be on its way, so the server is asked
		if drawn, err := xfixes.FetchRegion(d.conn, c.drawn).Reply(); err != nil || drawn != nil && drawn.Length == 0 {
			return lost(err)
		}
	}
	_, err := shm.GetImage(d.conn, xproto.Drawable(d.root), 0, 0, uint16(d.size.X), uint16(d.size.Y),
		^uint32(0), xproto.ImageFormatZPixmap, c.segment, 0).Reply()
	if err != nil {
		return lost(err)
	}
	use(&c.frame)
	return nil
}
