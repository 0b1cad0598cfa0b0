// Package gateway runs in a container of its own, as a restricted computer's only way in and out. It trusts nothing
// that comes from the computer.
package gateway

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/egress"
	"computer-mcp/internal/guest/network/proxy"
	"computer-mcp/internal/guest/system/crash"
	"computer-mcp/internal/tunnel"
)

const (
	// linkLimit is how long a gateway waits for its computer.
	linkLimit = 15 * time.Second
	tellLimit = time.Second
)

// Message is what a connection from the gateway to the daemon is for. One of its parts is set.
type Message struct {
	// Rules is the policy, in words. It comes first.
	Rules string `json:"rules,omitempty"`
	// Port is one of the viewer's, to which someone has connected.
	Port int `json:"port,omitempty"`
	// Failure is of a connection by Caller.
	Failure *api.Failure `json:"failure,omitempty"`
	Caller  string       `json:"caller,omitempty"`
}

// SocketName is what the daemon names its end of a connection to the proxy, so that the gateway can say whose that was.
func SocketName(caller string, serial uint64) string { return fmt.Sprintf("@%s/%d", caller, serial) }

func callerOf(r *http.Request) string {
	caller, _, _ := strings.Cut(strings.TrimPrefix(r.RemoteAddr, "@"), "/")
	return caller
}

// Run serves until ctx ends or the computer does, so that a computer which stops itself leaves nothing running.
func Run(ctx context.Context, encoded string) error {
	config, err := egress.DecodeGateway(encoded)
	if err != nil {
		return err
	}
	interfaces, err := net.InterfaceAddrs()
	if err != nil {
		return err
	}
	config.Policy.Own = append(config.Policy.Own, egress.Surroundings(interfaces)...)
	outward, err := listenAt(api.GatewaySocket)
	if err != nil {
		return err
	}
	link, err := awaitComputer(ctx)
	if err != nil {
		log.Printf("stopping, as no computer has connected: %v", err)
		return nil
	}
	defer context.AfterFunc(ctx, link.Close)()
	if err := publishViewer(ctx, link); err != nil {
		return err
	}
	report := func(r *http.Request, f api.Failure) {
		if f.Fix != "" {
			log.Printf("refused %s, %s", f.Target, f.Reason)
		}
		tell(link, Message{Failure: &f, Caller: callerOf(r)}, tellLimit)
	}
	crash.Go(func() {
		defer link.Close()
		log.Print(proxy.Server(proxy.New(proxy.Config{Gateway: config, Report: report})).Serve(outward))
	})
	log.Printf("the gateway is ready, with %s", config.Policy)
	crash.Go(func() { tell(link, Message{Rules: brief(config.Policy.String())}, linkLimit) })
	link.Serve(crash.Go, func(Message) (func(net.Conn), error) { return nil, errors.New("the gateway takes no orders") })
	log.Print("stopping with the computer")
	return nil
}

// brief keeps the rules to what a reply can afford.
func brief(rules string) string {
	const most = 600
	if len(rules) <= most {
		return rules
	}
	end := strings.LastIndexByte(rules[:most], ',')
	return fmt.Sprintf("%s and %d more", rules[:end], strings.Count(rules[end:], ","))
}

func listenAt(path string) (net.Listener, error) {
	_ = os.Remove(path) // of an earlier run
	return net.Listen("unix", path)
}

func awaitComputer(ctx context.Context) (*tunnel.Link[Message], error) {
	l, err := listenAt(api.GatewayLink)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, linkLimit)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = l.Close() })
	conn, err := l.Accept()
	if err != nil {
		return nil, errors.Join(ctx.Err(), err)
	}
	return tunnel.New[Message](conn, false), nil
}

func publishViewer(ctx context.Context, link *tunnel.Link[Message]) error {
	for port := api.ViewerPort; port <= api.ViewerPort+api.MaxScreens; port++ {
		l, err := net.Listen("tcp", fmt.Sprint(":", port))
		if err != nil {
			return err
		}
		crash.Go(func() {
			tunnel.Forward(l, crash.Go, func(net.Conn) (net.Conn, error) { return link.Open(ctx, Message{Port: port}) })
		})
	}
	return nil
}

// tell returns once the daemon has taken the message in, so that it is in the reply to the call that it is about.
func tell(link *tunnel.Link[Message], m Message, limit time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	if conn, err := link.Open(ctx, m); err == nil {
		_ = conn.Close()
	}
}
