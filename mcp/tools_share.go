package mcp

import (
	"context"
	"fmt"
	"math"
	"net/netip"

	"computer-mcp/internal/api"
)

type shareInput struct {
	inSession
	Port int `arg:"port,required"`
}

var sharePort = tool[shareInput]{
	name:        "share_port",
	title:       "Give the user a link to a port",
	description: "Returns a link on which the user's own browser reaches a server that runs in the computer.",
	effects:     effects{idempotent: true},
	run: func(ctx context.Context, s *server, in shareInput) (reply api.Reply, err error) {
		if in.Port < 1 || in.Port > math.MaxUint16 {
			return reply, fmt.Errorf("port is %d, but must be from 1 to 65535", in.Port)
		}
		address, err := s.computer.ViewerAddress(ctx)
		if err != nil {
			return reply, err
		}
		// While a gateway is down the viewer's ports are free, and a page on one would get the key from the user's link.
		viewer, _ := netip.ParseAddrPort(address)
		usable := func(port int) bool { return port < int(viewer.Port()) || port > int(viewer.Port())+api.MaxScreens }
		err = s.ports.Share(ctx, api.Passage{Session: in.Session, Port: in.Port}, usable, func(address string) (err error) {
			reply, err = api.Call(ctx, s.daemon, api.OpSharePort, in.Session, api.SharePort{Port: in.Port, Link: "http://" + address})
			return err
		})
		return reply, err
	},
}
