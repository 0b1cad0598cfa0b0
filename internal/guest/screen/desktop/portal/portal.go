// Package portal is the file chooser part of a desktop portal's front end. It passes applications' requests
// to GTK's back end, which the bus starts on the first one.
package portal

import (
	"fmt"
	"strings"

	"github.com/godbus/dbus/v5"
	"github.com/godbus/dbus/v5/prop"

	"computer-mcp/internal/guest/system/crash"
)

const (
	desktop = "/org/freedesktop/portal/desktop"
	chooser = "org.freedesktop.portal.FileChooser"
	backEnd = "org.freedesktop.impl.portal.desktop.gtk"
	failed  = 2 // the response to a request that was neither answered nor cancelled
)

type options = map[string]dbus.Variant

// Serve offers the portal on a bus, for as long as the connection lasts.
func Serve(bus *dbus.Conn) error {
	methods := map[string]any{}
	for _, method := range []string{"OpenFile", "SaveFile"} {
		methods[method] = func(sender dbus.Sender, parent, title string, o options) (dbus.ObjectPath, *dbus.Error) {
			token, _ := o["handle_token"].Value().(string)
			request := dbus.ObjectPath(fmt.Sprintf("%s/request/%s/%s", desktop, strings.NewReplacer(":", "", ".", "_").Replace(string(sender)), token))
			if !request.IsValid() {
				return "", &dbus.ErrMsgInvalidArg
			}
			crash.Go(func() {
				code, results := uint32(failed), options{}
				_ = bus.Object(backEnd, desktop).Call("org.freedesktop.impl.portal.FileChooser."+method, 0, request, "", parent, title, o).Store(&code, &results)
				respond(bus, sender, request, code, results)
			})
			return request, nil
		}
	}
	if err := bus.ExportMethodTable(methods, desktop, chooser); err != nil {
		return err
	}
	if _, err := prop.Export(bus, desktop, prop.Map{chooser: {"version": {Value: uint32(4)}}}); err != nil {
		return err
	}
	_, err := bus.RequestName("org.freedesktop.portal.Desktop", dbus.NameFlagDoNotQueue)
	return err
}

// respond addresses its signal to the caller, since GTK 4 does not listen for a broadcast.
func respond(bus *dbus.Conn, to dbus.Sender, request dbus.ObjectPath, body ...any) {
	bus.Send(&dbus.Message{Type: dbus.TypeSignal, Body: body, Headers: map[dbus.HeaderField]dbus.Variant{
		dbus.FieldDestination: dbus.MakeVariant(string(to)),
		dbus.FieldPath:        dbus.MakeVariant(request),
		dbus.FieldInterface:   dbus.MakeVariant("org.freedesktop.portal.Request"),
		dbus.FieldMember:      dbus.MakeVariant("Response"),
		dbus.FieldSignature:   dbus.MakeVariant(dbus.SignatureOf(body...)),
	}}, nil)
}
