package native

import (
	"context"
	"strings"

	"github.com/godbus/dbus/v5"

	"computer-mcp/internal/guest/system/crash"
)

// to returns the connection on which to call an application.
func (c *connection) to(owner string) *dbus.Conn {
	if line, _ := c.direct.Load(owner); line != nil {
		return line.(*dbus.Conn)
	}
	return c.Conn
}

// goDirect begins to connect to an application itself, which GTK offers and which spares each call the bus.
func (c *connection) goDirect(root object) {
	if _, tried := c.direct.LoadOrStore(root.Owner, nil); tried {
		return
	}
	crash.Go(func() {
		asking, cancel := context.WithTimeout(c.Context(), walkLimit)
		defer cancel()
		var address string
		if root.call(asking, "Application.GetApplicationBusAddress").Store(&address) != nil || !strings.HasPrefix(address, "unix:path=") {
			return
		}
		line, err := dbus.Dial(address, dbus.WithContext(c.Context()))
		if err != nil {
			return
		}
		defer c.direct.Store(root.Owner, nil)
		defer func() { _ = line.Close() }()
		if line.Auth(nil) == nil {
			c.direct.Store(root.Owner, line)
			<-line.Context().Done()
		}
	})
}
